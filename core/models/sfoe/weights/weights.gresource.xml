<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/">
    <file>fast.bin</file>
    <file>normal.bin</file>
    <file>best.bin</file>
    <file>shots.bin</file>
    <file>holes.bin</file>
  </gresource>
</gresources>
