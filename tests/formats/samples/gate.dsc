belief network "gate"
node A { type : discrete [ 2 ] = { "a0", "a1" }; }
node B { type : discrete [ 3 ] = { "b0", "b1", "b2" }; }
node C { type : discrete [ 2 ] = { "c0", "c1" }; }
node D { name = "as MSBN writes it"; type = discrete[2] { "d0", "d1" }; position = (0, -40); }
probability ( A ) { 0.1, 0.9; }
probability ( B ) { 0.25, 0.25, 0.5; }
probability ( C | A, B ) {
  (0, 0) : 0.1, 0.9;
  (1, 0) : 0.4, 0.6;
  (0, 1) : 0.2, 0.8;
  (1, 1) : 0.5, 0.5;
  (0, 2) : 0.3, 0.7;
  (1, 2) : 0.6, 0.4;
}
probability(D|A,C) { default = 1, 0; (1, 0) = 0, 1; }
