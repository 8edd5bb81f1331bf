//! The patterns of `.printf`.

use obligo_logic::{Term, builtins};

use crate::support::table;

#[test]
fn fields() {
    let run = |input: &str| {
        let terms = Term::parse(&format!("[{input}]")).unwrap();
        let (pattern, args) = terms.items().split_first().unwrap();
        builtins::format(&pattern.text(), args).unwrap_or_else(|fault| fault.to_string())
    };
    table(
        r#"
        "%f|%.0f|%.2f|%.2f|%.1f", 1.5, 2.5, 0.125, 0.004, 9.96 ==> 1.500000|3|0.13|0.00|10.0
        "%.2f|%.0f|%.3f", 0.005, 0.6, 0 ==> 0.01|1|0.000
        "%07.2f|%+.1f|%(.1f|%,.1f", -3.14159, 2, -2, 1234567.89 ==> -003.14|+2.0|(2.0)|1,234,567.9
        "%e|%.1E|%g|%.2g", 12345.678, 0.000999, 12.5, 12345 ==> 1.234568e+04|1.0E-03|12.5000|1.2e+04
        "%d|%3d|%03d|%X", 7, 7, 7, 255 ==> 7|  7|007|FF
        "%s|%s|%s|%s|%s", 3, 2.5, 1e7, f("a"), [1, "b"] ==> 3.0|2.5|1.0E7|f("a")|[1, b]
        "|%4s|%-4s|%.1s|%S|%b", a, b, cd, e, false ==> |   a|b   |c|E|false
        "%2$s %1$s %<s 100%%", a, b ==> b a a 100%
        "%s %s", a ==> there is no argument for `%s`
        "%5.1f", a ==> expected a number for `%5.1f`, found `a`
        "%d", 0.5 ==> expected a whole number for `%d`, found `0.5`
        "50%" ==> the pattern "50%" has a `%` that starts no field
        "%99999999s", a ==> the pattern "%99999999s" has a `%` that starts no field
        "#,
        run,
    );
}
