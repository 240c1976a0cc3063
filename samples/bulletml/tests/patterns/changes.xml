<?xml version="1.0"?>
<bulletml type="vertical">
  <action label="top">
    <accel><horizontal type="sequence">0.02</horizontal><vertical type="relative">-$rand</vertical><term>9</term></accel>
    <wait>4</wait>
    <accel><horizontal type="relative">-0.3</horizontal><vertical type="sequence">0.01</vertical><term>9</term></accel>
    <!-- Half turns and no turn at all. -->
    <changeDirection><direction type="absolute">0</direction><term>5</term></changeDirection>
    <wait>6</wait>
    <changeDirection><direction type="absolute">180</direction><term>5</term></changeDirection>
    <wait>6</wait>
    <changeDirection><direction type="relative">0</direction><term>5</term></changeDirection>
    <wait>6</wait>
    <changeDirection><direction type="absolute">720</direction><term>5</term></changeDirection>
    <wait>6</wait>
    <!-- Wind up several whole turns, and then head for one direction. -->
    <changeDirection><direction type="sequence">100</direction><term>12</term></changeDirection>
    <wait>13</wait>
    <changeDirection><direction type="aim">-400</direction><term>7.9</term></changeDirection>
    <changeSpeed><speed type="sequence">0.1</speed><term>5</term></changeSpeed>
    <wait>8</wait>
    <changeSpeed><speed type="relative">-0.2</speed><term>0</term></changeSpeed>
    <fire><direction type="sequence">10</direction><speed type="sequence">0.5</speed><bullet/></fire>
  </action>
</bulletml>
