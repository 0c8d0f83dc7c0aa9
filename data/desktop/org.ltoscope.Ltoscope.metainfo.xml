<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.ltoscope.Ltoscope</id>
  <name>ltoscope</name>
  <summary>A workbench for link-time optimization</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      Run a program’s ThinLTO link under glass. See which functions are imported and inlined, and
      why. Turn a threshold, watch the decisions flip, rebuild only what changes, and copy the flags
      that give the same code with clang and lld.
    </p>
  </description>
  <launchable type="desktop-id">org.ltoscope.Ltoscope.desktop</launchable>
  <provides>
    <binary>ltoscope</binary>
    <mediatype>application/x-ltoscope-workspace</mediatype>
  </provides>
  <translation type="gettext">ltoscope</translation>
  <content_rating type="oars-1.1"/>
</component>
