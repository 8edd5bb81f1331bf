<organisational-specification id="shop">
  <structural-specification>
    <group-specification id="staff">
      <roles>
        <role id="packer" min="1" max="1"/>
        <role id="courier" min="1" max="1"/>
        <role id="visitor"/>
      </roles>
    </group-specification>
  </structural-specification>
  <functional-specification>
    <scheme id="order">
      <goal id="fulfil">
        <plan operator="sequence">
          <goal id="pack" ds="Put the goods in a box"><argument id="size" value="3"/></goal>
          <goal id="deliver" ttf="1 hour"/>
        </plan>
      </goal>
      <notification-policy id="np" target="pack" condition="failure(pack)">
        <exception-specification id="torn">
          <exception-argument id="cause" arity="1"/>
          <raising-goal id="tell"/>
          <handling-goal id="mend"/>
        </exception-specification>
      </notification-policy>
      <mission id="packing" min="1" max="1"><goal id="pack"/><goal id="tell"/></mission>
      <mission id="driving" min="1" max="1"><goal id="deliver"/><goal id="mend"/></mission>
    </scheme>
  </functional-specification>
  <normative-specification>
    <norm id="n1" type="obligation" role="packer" mission="packing"/>
    <norm id="n2" type="obligation" role="courier" mission="driving"/>
  </normative-specification>
</organisational-specification>
