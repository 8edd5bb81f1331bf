// The machines of the cell, the plate that passes through them, and the stock of blanks.

const MOVE_TIME = 60;      // milliseconds for one movement at full speed
const REPAIR_TIME = 400;
const JAM_TIME = 2500;     // longer than the press's deadline
const WALK_TIME = 300;

fn init() {
    this.blanks = 0;
    this.plate = 0;            // the number of the plate in the cell
    this.place = "store";      // where that plate is
    this.forged = false;
    this.tableUp = false;
    this.robotStopped = false;
    this.stoppedMotor = ();
    this.person = ();          // [x, y] in metres from the robot, while somebody is in the cell
    this.pace = MOVE_TIME;
    this.motorFaults = [];
    this.pressJams = [];
    define_property("production", atom("halted"));
    define_property("feed", atom("open"));
    define_property("platesMade", 0);
}

// The supervisor's panel

// Fills the stock and plans the faults: motors as [plate, motor], and jams as plate numbers, with the
// place from which a person then frees the press.
fn setUp(blanks, motorFaults, pressJams, workplace) {
    supervisorOnly();
    this.blanks = max(blanks, 0);
    this.motorFaults = motorFaults;
    this.pressJams = pressJams;
    this.workplace = workplace;
}

fn runCell()   { supervisorOnly(); update_property("production", atom("running")); }
fn haltCell()  { supervisorOnly(); update_property("production", atom("halted")); }
fn slowCell()  { supervisorOnly(); this.pace = 2 * MOVE_TIME; }
fn closeFeed() { supervisorOnly(); update_property("feed", atom("closed")); }

fn repairMotor(motor) {
    supervisorOnly();
    if property("production") != "halted" { fail("the cell must be halted for a repair", "running"); }
    if motor != this.stoppedMotor { fail(`motor ${motor} is not the one that has stopped`, "wrongMotor", motor); }
    continue_after(REPAIR_TIME, "repaired");
}

private fn repaired() { this.stoppedMotor = (); }

private fn supervisorOnly() {
    if "supervisor" !in caller_roles() { fail("only a supervisor may use the panel", "notSupervisor"); }
}

// The feed belt

fn feedBlank() {
    this.needs("store", !this.tableUp, "the table is up");
    if this.blanks == 0 || property("feed") == "closed" { fail("there is no blank to feed", "noBlank"); }
    this.blanks -= 1;
    this.plate += 1;
    this.forged = false;
    this.carry("table");
}

fn countBlanks(blanks) { blanks.set(this.blanks); }

// The table: motor 1 turns it, and motor 2 lifts it.

fn raiseTable() {
    this.needs("table", this.stoppedMotor == (), "a motor has stopped");
    continue_after(this.pace, "tableRaised");
}

private fn tableRaised() {
    let plate = this.plate;
    let fault = this.motorFaults.index_of(|fault| fault[0] == plate);
    if fault < 0 {
        this.tableUp = true;
    } else {
        this.stoppedMotor = this.motorFaults.remove(fault)[1];
        // A failure takes back what its step has done, so it gets a step of its own.
        continue_after(0, "tableStuck");
    }
}

private fn tableStuck() { fail("the table is stuck", "tableStuck"); }

fn lowerTable() {
    wait_until(property("production") == "running");
    continue_after(this.pace, "tableLowered");
}

private fn tableLowered() { this.tableUp = false; }

fn findStoppedMotor(motor) { motor.set(this.stoppedMotor); }

// The robot: arm 1 loads the press, and arm 2 unloads it.

fn loadPress() {
    wait_until(!this.robotStopped);
    this.needs("table", this.tableUp, "the table is down");
    this.carry("press");
}

fn unloadPress() {
    wait_until(!this.robotStopped);
    this.needs("press", this.forged, "the plate is not forged");
    this.carry("deposit belt");
}

fn stopRobot() { this.robotStopped = true; }

fn restartRobot() {
    wait_until(this.person == ());
    this.robotStopped = false;
}

// The press

fn forge() {
    this.needs("press", !this.forged, "the plate is forged already");
    if this.plate !in this.pressJams { continue_after(2 * this.pace, "forged"); }
    print("the press jams, and somebody walks in to free it");
    this.person = this.workplace;
    after(JAM_TIME + WALK_TIME, "personLeaves");
    continue_after(JAM_TIME, "forged");
}

private fn forged() { this.forged = true; }

fn awaitPlate() { wait_until(this.forged); }

private fn personLeaves() {
    this.person = ();
    print("the person has left");
}

fn locatePerson(x, y) {
    if this.person == () { fail("nobody is in the cell", "nobody"); }
    x.set(this.person[0]);
    y.set(this.person[1]);
}

// The deposit belt

fn storePlate() {
    this.needs("deposit belt", this.forged, "the plate is not forged");
    this.carry("store");
}

// What all machines share

// A machine waits while the cell is halted, and refuses a movement that would do damage.
private fn needs(place, isSafe, danger) {
    wait_until(property("production") == "running");
    if this.place != place { fail(`the plate is at the ${this.place}, not the ${place}`, "misplaced"); }
    if !isSafe { fail(danger, "unsafe"); }
}

private fn carry(to) {
    this.place = `way to the ${to}`;
    continue_after(this.pace, "arrive", to);
}

private fn arrive(place) {
    this.place = place;
    if place == "store" { update_property("platesMade", property("platesMade") + 1); }
}
