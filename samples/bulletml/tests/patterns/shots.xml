<?xml version="1.0"?>
<bulletml>
  <action label="top">
    <!-- A sequence with no shot before it. -->
    <fire><direction type="sequence">10</direction><speed type="sequence">0.5</speed><bullet/></fire>
    <!-- Both the fire and its bullet say where to go. -->
    <fire>
      <direction>$rand * 90</direction>
      <speed>$rand</speed>
      <bullet><direction type="sequence">$rand * 9</direction><speed type="sequence">$rand</speed></bullet>
    </fire>
    <repeat><times>0</times><action><fire><bullet/></fire></action></repeat>
    <repeat><times>3.9</times><actionRef label="turned"><param>$rand * 10 - $rand</param></actionRef></repeat>
    <actionRef label="turned"/>
    <wait>-5</wait>
    <fire><bulletRef label="twice"/></fire>
    <fire><bulletRef label="busy"><param>40</param></bulletRef></fire>
    <wait>2.9</wait>
    <vanish/>
    <fire><bullet/></fire>
  </action>
  <action label="turned"><fire><direction type="absolute">$1 * 20</direction><bullet/></fire></action>
  <bullet label="busy">
    <action><fire><bullet/></fire></action>
    <action/>
    <action><changeSpeed><speed>2</speed><term>9</term></changeSpeed><wait>1</wait></action>
    <action><fire><bullet/></fire><wait>5</wait></action>
    <actionRef label="turned"><param>$1</param></actionRef>
    <actionRef label="turned"><param>$1 + 1</param></actionRef>
  </bullet>
  <bullet label="twice"><speed>0.25</speed></bullet>
  <bullet label="twice"><speed>0.75</speed></bullet>
</bulletml>
