<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/">
    <file>format-1.sql</file>
    <file>format-2.sql</file>
    <file>sweep.sql</file>
    <file>views.sql</file>
  </gresource>
</gresources>
