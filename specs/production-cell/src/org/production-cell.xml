<?xml version="1.0" encoding="UTF-8"?>
<organisational-specification id="productionCell" os-version="1.0" xmlns="http://moise.sourceforge.net/os">

  <structural-specification>
    <role-definitions>
      <role id="supervisor"/>
      <role id="machine"/>
      <role id="feedBelt"><extends role="machine"/></role>
      <role id="elevatingRotaryTable"><extends role="machine"/></role>
      <role id="robot"><extends role="machine"/></role>
      <role id="press"><extends role="machine"/></role>
      <role id="depositBelt"><extends role="machine"/></role>
    </role-definitions>
    <group-specification id="productionCell">
      <roles>
        <role id="supervisor" min="1" max="1"/>
        <role id="feedBelt" min="1" max="1"/>
        <role id="elevatingRotaryTable" min="1" max="1"/>
        <role id="robot" min="1" max="1"/>
        <role id="press" min="1" max="1"/>
        <role id="depositBelt" min="1" max="1"/>
      </roles>
      <links>
        <link from="supervisor" to="machine" type="authority"/>
      </links>
    </group-specification>
  </structural-specification>

  <functional-specification>
    <scheme id="production">

      <!-- The way of one plate when nothing goes wrong. -->
      <goal id="producePlate">
        <plan operator="sequence">
          <goal id="conveyPlateToTable"/>
          <goal id="turnTableMoveUp"/>
          <goal id="movePlateToPress"/>
          <goal id="forgeAndLowerTable">
            <plan operator="parallel">
              <goal id="forgePlate" ttf="2 seconds"/>
              <goal id="turnTableMoveDown"/>
            </plan>
          </goal>
          <goal id="movePlateToDepositBelt"/>
          <goal id="conveyPlateToStore"/>
        </plan>
      </goal>

      <!-- A motor of the table stops. The table says which, and the supervisor has it repaired. -->
      <notification-policy id="npTable" target="turnTableMoveUp"
                           condition="scheme_id(S) &amp; failed(S,turnTableMoveUp)">
        <exception-specification id="exMotor">
          <exception-argument id="motorNumber" arity="1"/>
          <raising-goal id="notifyStoppedMotorNumber"/>
          <handling-goal id="scheduleTableMotorFix"/>
        </exception-specification>
      </notification-policy>

      <!-- The press is late, so somebody may be working on it. The danger zone is 2 m around the robot. -->
      <notification-policy id="npPress" target="forgePlate"
                           condition="scheme_id(S) &amp; unfulfilled(obligation(_,_,done(S,forgePlate,_),_))">
        <exception-specification id="exPressDelay">
          <exception-argument id="personPosition" arity="2"/>
          <raising-goal id="notifyPersonPosition"/>
          <handling-goal id="makeEmergencyStop"
                         when="raised(exPressDelay,personPosition(X,Y)) &amp; X*X + Y*Y &lt;= 2*2"/>
        </exception-specification>
      </notification-policy>

      <!-- The supervisor may ask for the stock at any time, and must act if it is low. -->
      <accountability-agreement id="aa1">
        <target id="conveyPlateToTable"/>
        <requesting-condition value="true"/>
        <account-template id="stock">
          <account-argument id="availablePlates" arity="1"/>
          <goal id="requestRemainingStock" atype="requesting"/>
          <goal id="notifyRemainingStock" atype="accounting"/>
          <goal id="slowDownProduction" atype="treatment"
                when="account(stock,availablePlates(N)) &amp; N >= 1 &amp; N &lt;= 10"/>
          <goal id="stopProduction" atype="treatment" when="account(stock,availablePlates(0))"/>
        </account-template>
      </accountability-agreement>

      <mission id="mSupervisor" min="1" max="1">
        <goal id="scheduleTableMotorFix"/>
        <goal id="requestRemainingStock"/>
        <goal id="slowDownProduction"/>
        <goal id="stopProduction"/>
      </mission>
      <mission id="mFeedBelt" min="1" max="1">
        <goal id="conveyPlateToTable"/>
        <goal id="notifyRemainingStock"/>
      </mission>
      <mission id="mTable" min="1" max="1">
        <goal id="turnTableMoveUp"/>
        <goal id="turnTableMoveDown"/>
        <goal id="notifyStoppedMotorNumber"/>
      </mission>
      <mission id="mRobot" min="1" max="1">
        <goal id="movePlateToPress"/>
        <goal id="movePlateToDepositBelt"/>
        <goal id="makeEmergencyStop"/>
      </mission>
      <mission id="mPress" min="1" max="1">
        <goal id="forgePlate"/>
        <goal id="notifyPersonPosition"/>
      </mission>
      <mission id="mDepositBelt" min="1" max="1">
        <goal id="conveyPlateToStore"/>
      </mission>
    </scheme>
  </functional-specification>

  <normative-specification>
    <norm id="n1" type="obligation" role="supervisor" mission="mSupervisor"/>
    <norm id="n2" type="obligation" role="feedBelt" mission="mFeedBelt"/>
    <norm id="n3" type="obligation" role="elevatingRotaryTable" mission="mTable"/>
    <norm id="n4" type="obligation" role="robot" mission="mRobot"/>
    <norm id="n5" type="obligation" role="press" mission="mPress"/>
    <norm id="n6" type="obligation" role="depositBelt" mission="mDepositBelt"/>
  </normative-specification>
</organisational-specification>
