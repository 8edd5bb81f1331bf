<?xml version="1.0" encoding="UTF-8"?>
<organisational-specification id="greenhouse" xmlns="http://moise.sourceforge.net/os">
  <structural-specification>
    <role-definitions>
      <role id="grower"><extends role="hand"/><extends role="keyholder"/></role>
      <role id="picker"><extends role="hand"/></role>
      <role id="hand"/>
      <role id="keyholder"><extends role="soc"/></role>
    </role-definitions>
    <group-specification id="farm">
      <roles><role id="grower" min="1" max="2"/><role id="buyer" max="unbounded"/></roles>
      <links><link from="grower" to="hand" type="authority" scope="inter-group" extends-subgroups="true"/></links>
      <sub-groups>
        <group-specification id="crew" min="1">
          <roles><role id="picker" min="2"/></roles>
          <links><link from="picker" to="picker" type="communication" bi-dir="true"/></links>
        </group-specification>
      </sub-groups>
      <formation-constraints>
        <cardinality object="role" id="grower" min="1" max="1"/>
        <cardinality object="role" id="picker" max="9"/>
        <cardinality object="group" id="crew" min="1" max="3"/>
        <compatibility from="grower" to="buyer"/>
      </formation-constraints>
    </group-specification>
  </structural-specification>
  <functional-specification>
    <scheme id="season">
      <goal id="crop" ds="From seed to market">
        <plan operator="sequence">
          <goal id="sow" ttf="10 sec" location="bed 4"><argument id="Seed" value="tomato"/></goal>
          <goal id="tend">
            <plan operator="parallel">
              <goal id="water" type="maintenance"/>
              <goal id="prune" ttf="5seconds"><depends-on goal="stake"/></goal>
              <goal id="stake" type="achievement"/>
            </plan>
          </goal>
          <goal id="harvest">
            <plan operator="choice"><goal id="pick" min="2"/><goal id="shake"/></plan>
          </goal>
        </plan>
      </goal>
      <notification-policy id="npFrost" target="tend" condition="failure(prune)" type="exception">
        <report id="frost">
          <argument id="degrees" arity="1"/>
          <raise-goal id="warn"/>
          <handle-goal id="protect" when="raised(frost,degrees(D)) &amp; D &lt; 0">
            <plan operator="sequence"><goal id="cover"/><goal id="heat"/></plan>
          </handle-goal>
        </report>
      </notification-policy>
      <accountability-agreement id="yield" target="pick">
        <account-template>
          <account-argument id="kilos" arity="1"/>
          <requesting-goal id="ask"/>
          <accounting-goal id="weigh"/>
        </account-template>
      </accountability-agreement>
      <mission id="grow" min="1" max="1">
        <goal id="sow"/><goal id="water"/><goal id="prune"/><goal id="stake"/>
        <goal id="warn"/><goal id="cover"/><goal id="heat"/><goal id="ask"/>
        <preferred mission="gather"/>
      </mission>
      <mission id="gather" min="2"><goal id="pick"/><goal id="shake"/><goal id="weigh"/></mission>
    </scheme>
  </functional-specification>
  <normative-specification>
    <properties><property id="mission_cardinality" value="prohibition"/></properties>
    <norm id="n1" type="obligation" role="grower" mission="grow" time-constraint="1 day"/>
    <norm id="n2" type="permission" role="hand" mission="season.gather" condition="sunny"/>
    <norm id="n3" type="obligation" role="grower" mission="gather" condition="#mission_cardinality"/>
    <npl-norms>dry :- rain(R) &amp; R &lt; 2. <!-- none --><![CDATA[sunny :- dry & not cloud.]]></npl-norms>
  </normative-specification>
</organisational-specification>
