<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-limber-graph">
    <comment>Limber animation graph</comment>
    <sub-class-of type="text/plain"/>
    <icon name="limber"/>
    <glob pattern="*.graph.ron" weight="60"/>
  </mime-type>
  <mime-type type="application/x-limber-recording">
    <comment>Limber recording</comment>
    <icon name="limber"/>
    <glob pattern="*.limrec"/>
  </mime-type>
  <mime-type type="application/x-limber-export">
    <comment>Limber export</comment>
    <icon name="limber"/>
    <magic>
      <match type="string" offset="0" value="\x89LIMBER\n"/>
    </magic>
    <glob pattern="*.limber"/>
  </mime-type>
</mime-info>
