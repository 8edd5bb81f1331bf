<?xml version="1.0" encoding="UTF-8"?>
<organisational-specification id="office" os-version="1.0" xmlns="http://moise.sourceforge.net/os">

  <structural-specification>
    <role-definitions>
      <role id="porterClone"><extends role="mirror_clone"/></role>
    </role-definitions>
    <group-specification id="office">
      <roles>
        <role id="clerk"/>
        <role id="chief" max="1"/>
        <role id="porter"/>
      </roles>
      <links><link from="porterClone" to="porter" type="mirrors"/></links>
    </group-specification>
  </structural-specification>

  <functional-specification>
    <scheme id="letter">
      <goal id="write">
        <plan operator="sequence">
          <goal id="draft" ds="Draft the letter" ttf="1 hour"><argument id="Topic" value="tax"/></goal>
          <goal id="post" ds="Post the letter"/>
        </plan>
      </goal>

      <notification-policy id="npDraft" target="draft" condition="failure(draft)">
        <exception-specification id="stuck">
          <exception-argument id="cause" arity="1"/>
          <exception-argument id="place" arity="2"/>
          <raising-goal id="explain"/>
          <handling-goal id="decide"/>
        </exception-specification>
      </notification-policy>

      <accountability-agreement id="aaDraft">
        <target id="draft"/>
        <requesting-condition value="true"/>
        <account-template id="progress">
          <account-argument id="percent" arity="1"/>
          <goal id="askProgress" atype="requesting"/>
          <goal id="tellProgress" atype="accounting"/>
          <goal id="hurry" atype="treatment" when="account(progress,percent(P)) &amp; P &lt; 50"/>
        </account-template>
      </accountability-agreement>

      <mission id="writing" min="1" max="1">
        <goal id="draft"/>
        <goal id="post"/>
        <goal id="explain"/>
        <goal id="tellProgress"/>
      </mission>
      <mission id="leading" min="1" max="1">
        <goal id="decide"/>
        <goal id="askProgress"/>
        <goal id="hurry"/>
      </mission>
    </scheme>

    <scheme id="chore">
      <goal id="sweep"/>
      <mission id="sweeping" min="1" max="1"><goal id="sweep"/></mission>
    </scheme>

    <scheme id="shift">
      <goal id="open">
        <plan operator="parallel">
          <goal id="guard" type="maintenance"/>
          <goal id="sell"/>
        </plan>
      </goal>
      <mission id="serving" min="1" max="1">
        <goal id="guard"/>
        <goal id="sell"/>
      </mission>
    </scheme>
  </functional-specification>

  <normative-specification>
    <norm id="n1" type="obligation" role="clerk" mission="writing"/>
    <norm id="n2" type="obligation" role="chief" mission="leading"/>
    <norm id="n3" type="obligation" role="clerk" mission="sweeping"/>
    <norm id="n4" type="obligation" role="clerk" mission="serving"/>
  </normative-specification>
</organisational-specification>
