<organisational-specification id="stores">
  <structural-specification>
    <group-specification id="stores"><roles><role id="keeper"/></roles></group-specification>
  </structural-specification>
</organisational-specification>
