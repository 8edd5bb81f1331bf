fn init(start) {
    this.payments = 0;
    define_property("takings", start);
}

fn pay(amount) {
    this.payments += 1;
    update_property("takings", property("takings") + amount);
}

fn awaitTakings(least, payments) {
    wait_until(property("takings") >= least);
    payments.set(this.payments);
}
