<organisational-specification id="works">
  <structural-specification>
    <group-specification id="crew">
      <roles><role id="boss" min="1" max="1"/><role id="hand" min="1"/></roles>
      <subgroups><include-group-specification uri="stores.xml"/></subgroups>
    </group-specification>
  </structural-specification>
  <functional-specification>
    <scheme id="job">
      <goal id="make">
        <argument id="Number"/>
        <plan operator="sequence"><goal id="cut" ttf="50 milliseconds"/><goal id="fit"/></plan>
      </goal>
      <notification-policy id="on_crack" type="exception" target="fit" condition="failed(_,fit)">
        <report id="crack">
          <argument id="width" arity="1"/><raise-goal id="report_crack"/><handle-goal id="write_off"/>
        </report>
      </notification-policy>
      <notification-policy id="on_cost" type="accountability" target="cut" condition="true">
        <report id="cost">
          <argument id="spent" arity="1"/>
          <requesting-goal id="ask_cost"/><accounting-goal id="state_cost"/><treatment-goal id="audit"/>
        </report>
      </notification-policy>
      <mission id="leading" min="1" max="1"><goal id="write_off"/><goal id="ask_cost"/><goal id="audit"/></mission>
      <mission id="making" min="1" max="1">
        <goal id="cut"/><goal id="fit"/><goal id="report_crack"/><goal id="state_cost"/>
      </mission>
    </scheme>
  </functional-specification>
  <normative-specification>
    <norm id="leads" type="obligation" role="boss" mission="leading"/>
    <norm id="makes" type="obligation" role="hand" mission="making"/>
  </normative-specification>
</organisational-specification>
