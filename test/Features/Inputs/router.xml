<?xml version="1.0" encoding="UTF-8"?>
<featureModel>
  <properties/>
  <struct>
    <and abstract="true" name="Router">
      <description>A small router</description>
      <or abstract="true" mandatory="true" name="Link">
        <feature name="ETHERNET"/>
        <feature name="WIFI"/>
      </or>
      <alt name="TLS">
        <feature name="RSA"/>
        <feature mandatory="true" name="ECC"/>
      </alt>
      <feature name="LOG"/>
      <feature name="LEGACY"/>
    </and>
  </struct>
  <constraints>
    <rule><imp><var>WIFI</var><var>TLS</var></imp></rule>
    <rule><imp><var>LEGACY</var><conj><var>RSA</var><var>ECC</var></conj></imp></rule>
    <rule><description>Always</description><var>LOG</var></rule>
  </constraints>
</featureModel>
