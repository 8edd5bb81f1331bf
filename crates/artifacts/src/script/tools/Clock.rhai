// Each start and stop begins a new run, which silences the timer of the one before.
fn init() { this.run = 0; this.period = 10; define_property("nticks", 0); }
fn start() { this.run += 1; this.tick(this.run); }
fn stop() { this.run += 1; }

fn setFrequency(hertz) {
    if hertz <= 0 { fail("the frequency must be above 0"); }
    this.period = max(to_int(1000 / hertz), 1);
}

private fn tick(run) {
    if run != this.run { return; }
    update_property("nticks", property("nticks") + this.period);
    signal("tick");
    after(this.period, "tick", run);
}
