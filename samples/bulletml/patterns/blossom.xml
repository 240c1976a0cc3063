<?xml version="1.0"?>
<bulletml type="vertical" xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <!-- Rings of petals, which curl left and right. -->
  <action label="topPetals">
    <actionRef label="ring"><param>0.7</param></actionRef>
    <actionRef label="ring"><param>-0.7</param></actionRef>
    <wait>14 - $rank * 8</wait>
    <actionRef label="topPetals"/>
  </action>

  <action label="ring">
    <fire>
      <direction type="absolute">0</direction>
      <bulletRef label="petal"><param>$1</param></bulletRef>
    </fire>
    <repeat>
      <times>7</times>
      <action>
        <fire>
          <direction type="sequence">360 / 8</direction>
          <bulletRef label="petal"><param>$1</param></bulletRef>
        </fire>
      </action>
    </repeat>
  </action>

  <bullet label="petal">
    <speed>1.5</speed>
    <action>
      <changeDirection><direction type="sequence">$1</direction><term>110</term></changeDirection>
      <wait>110</wait>
      <vanish/>
    </action>
  </bullet>

  <!-- Meanwhile pods fly out, stop and burst. -->
  <action label="topPods">
    <wait>130</wait>
    <repeat>
      <times>8</times>
      <action>
        <fire><direction type="sequence">45</direction><speed>4.6</speed><bulletRef label="pod"/></fire>
      </action>
    </repeat>
    <actionRef label="topPods"/>
  </action>

  <bullet label="pod">
    <action>
      <changeSpeed><speed>0</speed><term>80</term></changeSpeed>
      <wait>80</wait>
      <repeat><times>18</times><action><fireRef label="seed"/></action></repeat>
      <vanish/>
    </action>
  </bullet>

  <fire label="seed">
    <direction type="sequence">20</direction>
    <speed>0.8 + $rand * 0.3</speed>
    <bullet/>
  </fire>
</bulletml>
