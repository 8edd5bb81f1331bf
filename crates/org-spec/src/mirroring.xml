<?xml version="1.0" encoding="UTF-8"?>
<!-- How agents are mirrored. The runtime plays these four roles, and does what it is obliged to.
     A scheme learns its players from setMirrors and setMonitors and not from a group, so that what it
     costs does not grow with the number of pairs.
     Nobody owes the goals that are in no mission: they are the targets of the policies. -->
<organisational-specification id="mirroring">
  <structural-specification>
    <group-specification id="mirroring">
      <roles>
        <role id="mirror_worker"/>
        <role id="mirror_clone"/>
        <role id="local_monitor" min="1"/>
        <role id="remote_monitor" min="1"/>
      </roles>
    </group-specification>
  </structural-specification>

  <functional-specification>
    <!-- One for each worker and its clone. -->
    <scheme id="pair">
      <goal id="mirrored">
        <plan operator="parallel">
          <goal id="ready">
            <plan operator="sequence">
              <goal id="create_clone"/>
              <goal id="send_state"/>
              <goal id="acknowledge_state"/>
            </plan>
          </goal>
          <goal id="worker_alive"/>
          <goal id="clone_alive"/>
          <goal id="clone_in_step"/>
          <goal id="clone_accountable"/>
        </plan>
      </goal>

      <notification-policy id="worker_policy" type="exception" target="worker_alive" condition="failure(worker_alive)">
        <report id="worker_lost">
          <argument id="worker" arity="1"/>
          <raise-goal id="raise_worker_lost"/>
          <handle-goal id="recover_worker">
            <plan operator="sequence">
              <goal id="activate_clone"/>
              <goal id="recreate_worker"/>
              <goal id="hand_back"/>
            </plan>
          </handle-goal>
        </report>
      </notification-policy>

      <notification-policy id="clone_policy" type="exception" target="clone_alive" condition="failure(clone_alive)">
        <report id="clone_lost">
          <argument id="clone" arity="1"/>
          <raise-goal id="raise_clone_lost"/>
          <handle-goal id="rebuild_clone"/>
        </report>
      </notification-policy>

      <notification-policy id="lag_policy" type="exception" target="clone_in_step" condition="failure(clone_in_step)">
        <report id="clone_lags">
          <argument id="lag" arity="1"/>
          <raise-goal id="raise_clone_lags"/>
          <handle-goal id="catch_up" ttf="1 second"/>
        </report>
      </notification-policy>

      <notification-policy id="account_policy" type="accountability" target="clone_accountable" condition="true">
        <report id="clone_account">
          <argument id="lag" arity="1"/>
          <argument id="memory" arity="1"/>
          <argument id="time" arity="1"/>
          <requesting-goal id="request_account"/>
          <accounting-goal id="give_account"/>
          <treatment-goal id="close_account"/>
        </report>
      </notification-policy>

      <mission id="work" min="1" max="1">
        <goal id="send_state"/>
      </mission>
      <mission id="copy" min="1" max="1">
        <goal id="acknowledge_state"/>
        <goal id="hand_back"/>
        <goal id="catch_up"/>
        <goal id="give_account"/>
      </mission>
      <mission id="guard_worker" min="1" max="1">
        <goal id="recreate_worker"/>
        <goal id="raise_clone_lags"/>
        <goal id="request_account"/>
        <goal id="close_account"/>
      </mission>
      <mission id="guard_clone" min="1" max="1">
        <goal id="create_clone"/>
        <goal id="raise_worker_lost"/>
        <goal id="activate_clone"/>
        <goal id="raise_clone_lost"/>
        <goal id="rebuild_clone"/>
      </mission>
    </scheme>

    <!-- One for each local monitor and its remote one. -->
    <scheme id="watch">
      <goal id="watched">
        <plan operator="parallel">
          <goal id="local_alive"/>
          <goal id="remote_alive"/>
        </plan>
      </goal>

      <notification-policy id="local_policy" type="exception" target="local_alive" condition="failure(local_alive)">
        <report id="local_lost">
          <argument id="monitor" arity="1"/>
          <raise-goal id="raise_local_lost"/>
          <handle-goal id="recreate_local"/>
        </report>
      </notification-policy>

      <notification-policy id="remote_policy" type="exception" target="remote_alive" condition="failure(remote_alive)">
        <report id="remote_lost">
          <argument id="monitor" arity="1"/>
          <raise-goal id="raise_remote_lost"/>
          <handle-goal id="recreate_remote"/>
        </report>
      </notification-policy>

      <mission id="guard_remote" min="1" max="1">
        <goal id="raise_remote_lost"/>
        <goal id="recreate_remote"/>
      </mission>
      <mission id="guard_local" min="1" max="1">
        <goal id="raise_local_lost"/>
        <goal id="recreate_local"/>
      </mission>
    </scheme>
  </functional-specification>

  <normative-specification>
    <norm id="worker" type="obligation" role="mirror_worker" mission="work" condition="mirrors(Clone,A)"/>
    <norm id="clone" type="obligation" role="mirror_clone" mission="copy" condition="mirrors(A,Worker)"/>
    <norm id="local" type="obligation" role="local_monitor" mission="guard_worker"
          condition="mirrors(Clone,Worker) &amp; monitors(A,_)"/>
    <norm id="remote" type="obligation" role="remote_monitor" mission="guard_clone"
          condition="mirrors(Clone,Worker) &amp; monitors(_,A)"/>
    <norm id="local_watch" type="obligation" role="local_monitor" mission="guard_remote" condition="monitors(A,_)"/>
    <norm id="remote_watch" type="obligation" role="remote_monitor" mission="guard_local" condition="monitors(_,A)"/>
    <npl-norms>
      play(A,mirror_worker,mirroring) :- mirrors(_,A).
      play(A,mirror_clone,mirroring) :- mirrors(A,_).
      play(A,local_monitor,mirroring) :- monitors(A,_).
      play(A,remote_monitor,mirroring) :- monitors(_,A).
    </npl-norms>
  </normative-specification>
</organisational-specification>
