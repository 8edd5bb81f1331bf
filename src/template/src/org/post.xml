<?xml version="1.0" encoding="UTF-8"?>
<organisational-specification id="post">

  <!-- Who: an office has one packer and one courier. -->
  <structural-specification>
    <group-specification id="office">
      <roles>
        <role id="packer" min="1" max="1"/>
        <role id="courier" min="1" max="1"/>
      </roles>
    </group-specification>
  </structural-specification>

  <!-- What: a parcel is packed, and then carried. -->
  <functional-specification>
    <scheme id="delivery">
      <goal id="deliver">
        <plan operator="sequence">
          <goal id="pack" ttf="10 minutes"/>
          <goal id="carry" ttf="1 hour"/>
        </plan>
      </goal>
      <mission id="packing" min="1" max="1"><goal id="pack"/></mission>
      <mission id="carrying" min="1" max="1"><goal id="carry"/></mission>
    </scheme>
  </functional-specification>

  <!-- Who must do what. -->
  <normative-specification>
    <norm id="n1" type="obligation" role="packer" mission="packing"/>
    <norm id="n2" type="obligation" role="courier" mission="carrying"/>
  </normative-specification>
</organisational-specification>
