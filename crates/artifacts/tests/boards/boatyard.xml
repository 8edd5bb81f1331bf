<organisational-specification id="boatyard">
  <structural-specification>
    <role-definitions>
      <role id="hand"/>
      <role id="joiner"><extends role="hand"/></role>
    </role-definitions>
    <group-specification id="yard">
      <roles><role id="master" min="1" max="1"/><role id="joiner" min="1"/></roles>
      <subgroups>
        <group-specification id="loft" max="1">
          <roles><role id="rigger" min="1" max="2"/></roles>
        </group-specification>
      </subgroups>
    </group-specification>
  </structural-specification>
  <functional-specification>
    <scheme id="refit">
      <goal id="launch">
        <argument id="Boat"/>
        <plan operator="sequence">
          <goal id="haul" ttf="10 seconds" location="slip"/>
          <goal id="finish"><plan operator="choice"><goal id="paint"/><goal id="oil"/></plan></goal>
          <goal id="sign" type="achievement"/>
        </plan>
      </goal>
      <notification-policy id="stuck" type="exception" target="haul" condition="failure(haul) | delay(haul)">
        <report id="jam"><argument id="depth" arity="1"/><raise-goal id="shout"/><handle-goal id="winch"/></report>
      </notification-policy>
      <mission id="work" min="1" max="2"><goal id="haul"/><goal id="paint"/><goal id="shout"/></mission>
      <mission id="lead" min="1" max="1"><goal id="oil"/><goal id="sign"/><goal id="winch"/></mission>
    </scheme>
    <scheme id="rigging">
      <goal id="rigged">
        <plan operator="sequence">
          <goal id="lookout" type="maintenance"/>
          <goal id="mast"/>
        </plan>
      </goal>
      <mission id="rig" min="1"><goal id="lookout"/><goal id="mast"/></mission>
    </scheme>
  </functional-specification>
  <normative-specification>
    <norm id="toil" type="obligation" role="hand" mission="work" time-constraint="1 minute"/>
    <norm id="steer" type="obligation" role="master" mission="lead"/>
    <norm id="climb" type="obligation" role="rigger" mission="rig"/>
    <npl-norms>
      norm fumes: done(S,paint,A) -> obligation(A, true, aired(S), `1 hour`) if unfulfilled: warn(A).
      sanction-rule warn(A) -> sanction(A, warning).
    </npl-norms>
  </normative-specification>
</organisational-specification>
