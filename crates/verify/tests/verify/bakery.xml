<organisational-specification id="bakery">
  <structural-specification>
    <group-specification id="shop">
      <roles>
        <role id="owner" min="1" max="1"/>
        <role id="baker" min="1" max="2"/>
      </roles>
    </group-specification>
  </structural-specification>
  <functional-specification>
    <scheme id="loaf">
      <goal id="sell">
        <plan operator="sequence">
          <goal id="prepare">
            <plan operator="parallel"><goal id="knead"/><goal id="heat"/><goal id="sweep"/></plan>
          </goal>
          <goal id="bake" ttf="1 hour"/>
          <goal id="wrap"/>
        </plan>
      </goal>
      <notification-policy id="cold" target="heat" condition="failure(heat)">
        <report id="noFire">
          <argument id="degrees" arity="1"/>
          <raise-goal id="tell"/>
          <handle-goal id="relight"/>
        </report>
      </notification-policy>
      <mission id="owning" min="1" max="1"><goal id="wrap"/><goal id="sweep"/><goal id="relight"/></mission>
      <mission id="baking" min="1"><goal id="knead"/><goal id="heat"/><goal id="bake"/><goal id="tell"/></mission>
    </scheme>
  </functional-specification>
  <normative-specification>
    <norm id="n1" type="obligation" role="owner" mission="owning"/>
    <norm id="n2" type="obligation" role="baker" mission="baking"/>
  </normative-specification>
</organisational-specification>
