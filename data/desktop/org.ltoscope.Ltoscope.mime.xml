<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-ltoscope-workspace">
    <comment>ltoscope workspace</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="org.ltoscope.Ltoscope"/>
    <glob pattern="*.ltoscope"/>
  </mime-type>
</mime-info>
