<?xml version="1.0" encoding="UTF-8"?>
<organisational-specification id="lab" os-version="1.0" xmlns="http://moise.sourceforge.net/os">

  <structural-specification>
    <role-definitions>
      <role id="author"/>
      <role id="leadAuthor"><extends role="author"/></role>
      <role id="coauthor"><extends role="author"/></role>
      <role id="reader"/>
    </role-definitions>
    <group-specification id="paperTeam">
      <roles>
        <role id="leadAuthor" min="1" max="1"/>
        <role id="coauthor" min="2" max="5"/>
        <role id="reader" min="1" max="1"/>
      </roles>
      <!-- The lead may also write sections. No author may be the reader. -->
      <formation-constraints>
        <compatibility from="leadAuthor" to="coauthor"/>
      </formation-constraints>
    </group-specification>
  </structural-specification>

  <functional-specification>
    <scheme id="submission">
      <goal id="getPaperOut">
        <plan operator="sequence">
          <goal id="planSections" ttf="2 days"/>
          <goal id="fillManuscript">
            <plan operator="parallel">
              <!-- Satisfied when every agent with the mission has done it. -->
              <goal id="draftSections" ttf="14 days"/>
              <goal id="summarise" ttf="14 days"/>
            </plan>
          </goal>
          <goal id="proofread" ttf="3 days"/>
          <goal id="submit" ttf="1 day"/>
        </plan>
      </goal>

      <notification-policy id="npLength" type="exception" target="submit" condition="failure(submit)">
        <report id="tooLong">
          <argument id="excessWords" arity="1"/>
          <raise-goal id="reportExcess"/>
          <handle-goal id="shorten" ttf="1 day"/>
        </report>
      </notification-policy>

      <mission id="leading" min="1" max="1">
        <goal id="planSections"/><goal id="summarise"/><goal id="submit"/><goal id="reportExcess"/>
      </mission>
      <mission id="drafting" min="2"><goal id="draftSections"/></mission>
      <mission id="reading" min="1" max="1"><goal id="proofread"/><goal id="shorten"/></mission>
    </scheme>
  </functional-specification>

  <normative-specification>
    <norm id="lead" type="obligation" role="leadAuthor" mission="leading"/>
    <norm id="draft" type="obligation" role="coauthor" mission="drafting" time-constraint="1 day"/>
    <norm id="read" type="obligation" role="reader" mission="reading"/>
  </normative-specification>
</organisational-specification>
