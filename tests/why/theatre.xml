<organisational-specification id="theatre">
  <structural-specification>
    <role-definitions>
      <role id="understudy"><extends role="actor"/></role>
    </role-definitions>
    <group-specification id="company">
      <roles>
        <role id="manager" min="1" max="1"/>
        <role id="actor" min="1" max="3"/>
        <role id="understudy"/>
        <role id="pianist" max="1"/>
      </roles>
      <subgroups>
        <group-specification id="backstage" max="1">
          <roles><role id="dresser" min="1"/></roles>
        </group-specification>
      </subgroups>
    </group-specification>
  </structural-specification>
  <functional-specification>
    <scheme id="evening">
      <goal id="perform">
        <plan operator="sequence">
          <goal id="light" ttf="10 seconds"/>
          <goal id="overture">
            <plan operator="choice">
              <goal id="playTape" ttf="20 seconds"/>
              <goal id="playPiano" ttf="20 seconds"/>
            </plan>
          </goal>
          <goal id="act"/>
          <goal id="bow" min="2"/>
        </plan>
      </goal>
      <notification-policy id="blackout" target="light" condition="failed(_,light)">
        <report id="dark">
          <argument id="fuse" arity="1"/>
          <raise-goal id="callOut"/>
          <handle-goal id="mendFuse"/>
        </report>
      </notification-policy>
      <notification-policy id="takings" target="perform" type="accountability" condition="true">
        <report id="house">
          <argument id="seats" arity="1"/>
          <requesting-goal id="askHouse"/>
          <accounting-goal id="countHouse"/>
          <treatment-goal id="advertise" when="account(house,_,Args) &amp; .member(seats(N),Args) &amp; N &lt; 50"/>
        </report>
      </notification-policy>
      <mission id="running" min="1" max="1">
        <goal id="light"/><goal id="playTape"/><goal id="callOut"/><goal id="askHouse"/><goal id="advertise"/>
      </mission>
      <mission id="acting" min="1" max="2">
        <goal id="act"/><goal id="bow"/><goal id="mendFuse"/><goal id="countHouse"/>
      </mission>
      <mission id="music" max="1"><goal id="playPiano"/></mission>
    </scheme>
  </functional-specification>
  <normative-specification>
    <norm id="n1" type="obligation" role="manager" mission="running" time-constraint="1 minute"/>
    <norm id="n2" type="obligation" role="actor" mission="acting"/>
    <norm id="n3" type="permission" role="pianist" mission="music" condition="tuned(piano)"/>
  </normative-specification>
</organisational-specification>
