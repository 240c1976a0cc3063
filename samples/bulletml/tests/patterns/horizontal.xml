<?xml version="1.0"?>
<bulletml type="horizontal">
  <action label="top">
    <fire><direction type="absolute">270 + $rand * 20</direction><bulletRef label="drifter"/></fire>
    <fire><direction type="sequence">15</direction><bullet/></fire>
    <fire><direction type="relative">15</direction><bullet/></fire>
    <fire><direction>15</direction><bullet/></fire>
  </action>
  <bullet label="drifter">
    <action>
      <accel><horizontal>$rand</horizontal><vertical>-$rand</vertical><term>10 + $rand * 5</term></accel>
      <wait>20</wait>
      <accel><horizontal type="relative">-1</horizontal><vertical type="sequence">0.1</vertical><term>9</term></accel>
      <wait>20</wait>
      <accel><horizontal type="sequence">0.1</horizontal><vertical type="relative">-1</vertical><term>9</term></accel>
      <changeDirection><direction type="absolute">45</direction><term>30</term></changeDirection>
    </action>
  </bullet>
</bulletml>
