<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <enum id="org.ltoscope.Ltoscope.Style">
    <value nick="system" value="0"/>
    <value nick="light" value="1"/>
    <value nick="dark" value="2"/>
  </enum>
  <schema id="org.ltoscope.Ltoscope" path="/org/ltoscope/Ltoscope/">
    <key name="size" type="(ii)">
      <default>(1280, 720)</default>
      <summary>The window’s width and height</summary>
    </key>
    <key name="maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="view" type="s">
      <default>'overview'</default>
      <summary>The view on show</summary>
    </key>
    <key name="sidebar" type="b">
      <default>true</default>
      <summary>Whether the inspector and the knobs are shown</summary>
    </key>
    <key name="views-share" type="d">
      <range min="0" max="1"/>
      <default>0.71</default>
      <summary>The share of the width that the views take</summary>
    </key>
    <key name="editor-share" type="d">
      <range min="0" max="1"/>
      <default>0.42</default>
      <summary>The share of the views’ width that the editor takes</summary>
    </key>
    <key name="build-while-typing" type="b">
      <default>true</default>
      <summary>Whether a playground is built when typing rests</summary>
    </key>
    <key name="inspector-share" type="d">
      <range min="0" max="1"/>
      <default>0.62</default>
      <summary>The share of the sidebar’s height that the inspector takes</summary>
    </key>
    <key name="style" enum="org.ltoscope.Ltoscope.Style">
      <default>'system'</default>
      <summary>Light or dark</summary>
    </key>
    <key name="large-text" type="b">
      <default>false</default>
      <summary>Whether text is a quarter larger than the desktop’s</summary>
    </key>
    <key name="recent" type="aay">
      <default>[]</default>
      <summary>The paths of the latest workspaces</summary>
    </key>
  </schema>
</schemalist>
