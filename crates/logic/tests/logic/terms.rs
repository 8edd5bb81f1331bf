//! Printing, order, unification and `=..`.

use obligo_logic::Term;

use crate::support::check;

#[test]
fn arithmetic_and_printing() {
    check(
        "",
        r#"
        R = [-3 ** 2, 2 ** 2 ** 3, 9 - 3 - 2, 1 + 2 * 3, -9 div 2, -9 mod 2] ==> [9,256,4,7,-4,-1]
        R = [.5, 2e3, 2e-4, 2e21, 87654321.5, 0 * -2, 2 / 0] ==> [0.5,2000,2.0E-4,2.0E21,8.76543215E7,0,Infinity]
        R = X + 1 & X = 2 ==> 3
        R = a + 1 ==> wrong_arguments
        R = [ns::~p(1)[z, 2, z], default::q, 'Big'(1), r[]] ==> [ns::~p(1)[2,z],q,'Big'(1),r]
        R = (a | b & not c > 1) ==> (a | (b & not ((c > 1))))
        R = [{ -!g }, { +b }, { +b; !g }, { h :- b }, {}] ==> [{ -!g },{ +b },{ +b; !g },{ h :- b },{ }]
        R = { @l[k] +b : c <- X = 1 + 1 } ==> { @l[k] +b : c <- (X = (1+1)) }
        "#,
    );
    assert_eq!(Term::parse(r#"say("a\"b\\n", x \== y)"#).unwrap().text(), r#"say("a"b\n",(x \== y))"#);
}

#[test]
fn order() {
    check(
        "",
        r#"
        .sort([f(1, 1), g, ~f(0), f(2), [1], [0, 1], "b", 10, 9], R) ==> [9,10,"b",[0,1],[1],f(2),~f(0),f(1,1),g]
        .sort([p[b], p[a, b], p], R) ==> [p,p[a,b],p[b]]
        X == X & X \== Y & p[a, b] == p[b, a] & p \== p[a] & p[X] \== p[| X] ==> yes
        "#,
    );
}

#[test]
fn annotations() {
    check(
        "seen(x)[by(a), by(b), at(1)].",
        r#"
        p[a] = p[b, a] & not p[a, b] = p[a] & p = p[a] & not f(p[a]) = f(p) ==> yes
        p[b | R] = p[a, b, c] ==> [a,c]
        p[a, b] = p[a | R] ==> [b]
        X[k(K)] = q(1)[k(2), m] & R = [X, K] ==> [q(1),2]
        X = p[a] & X[a] = p[a] & R = X[b] ==> p[a,b]
        p[a, b] = X[H | T] & R = [X, H, T] ==> [p,a,[b]]
        ~X = ~p & N::Y = ns::q & R = [X, N, Y] ==> [p,ns,q]
        seen(x)[by(R)] ==> a; b
        seen(x)[by(A), by(B)] & R = [A, B] ==> [a,b]
        "#,
    );
}

#[test]
fn univ() {
    check(
        "",
        r#"
        ns::~p(1)[a] =.. R ==> [ns,~p,[1],[a]]
        p(1) =.. [F, A, _] & R = [F, A] ==> [p,[1]]
        R =.. ["p", [1 + 1], [a]] ==> p(2)[a]
        R =.. [ns, ~p, [], []] ==> ns::~p
        ns::X =.. [ns, p, [1], []] & R = ns::X ==> ns::p(1)
        { @l +!g : c <- a } =.. R ==> [l,+!g,c,a]
        R =.. [l, { +!g }, c, { +a }] ==> { @l +!g : c <- +a }
        R =.. [p] ==> wrong_arguments
        3 =.. R ==> wrong_arguments
        "#,
    );
}

#[test]
fn plans_and_bodies_as_patterns() {
    check(
        "holds(F) :- F. n(1). n(2).",
        r#"
        { @L +!G : C <- B } = { @l +!g(1) : a & b <- x; !y } & R = [L, G, C, B] ==> [l,g(1),(a & b),x; !y]
        { H; T } = { !a; ?b; c } & R = [H, T] ==> [!a,?b; c]
        { _; T } = { !a } & T = {} ==> yes
        { !R; _ } = { !a; b } ==> a
        { ?_; _ } = { !a; b } ==> no
        { _; T } = { a; +b } & { +R } = T ==> b
        { +B; T } = { +b } & R = B ==> b
        { H :- B } = { p :- q } & R = [H, B] ==> [p,q]
        holds(n(R) & R > 1) ==> 2
        "#,
    );
}

#[test]
fn a_list_built_from_its_end_is_like_any_other() {
    let (mut list, mut earlier) = (Term::Nil, Vec::new());
    for number in 0..2000_usize {
        list = Term::list_with_tail([number.into()], list);
        if number % 700 == 699 {
            assert_eq!(list.skip(3).items().len(), number - 2);
        }
        earlier.extend((number % 97 == 0).then(|| (number, list.clone())));
    }
    for (last, list) in earlier.into_iter().rev() {
        let flat = Term::list((0..=last).rev().map(Term::from));
        assert_eq!(
            (&list, list.depth(), list.list_tail(), list.skip(1)),
            (&flat, flat.depth(), None, flat.skip(1))
        );
    }
}
