fn set() { this.isSet = true; }
fn waitForSet() { wait_until("isSet" in this); }
