net gate
{
 node A { TYPE = CPT; PARENTS = (); DEFINITION = { NAMESTATES = (a0, a1); PROBABILITIES = (0.1, 0.9); }; };
 node B { TYPE = CPT; PARENTS = (); DEFINITION = { NAMESTATES = (b0, b1, b2); PROBABILITIES = (0.25, 0.25, 0.5); }; };
 submodel Inner
 {
  node C
  {
   TYPE = CPT;
   HEADER = { ID = C; NAME = "The third"; };
   PARENTS = (A, B);
   DEFINITION = { NAMESTATES = (c0, c1); PROBABILITIES = (.1, .9, .2, .8, .3, .7, .4, .6, .5, .5, .6, .4); };
  };
 };
 node D { TYPE = TRUTHTABLE; PARENTS = (A, C); DEFINITION = { NAMESTATES = (d0, d1); RESULTINGSTATES = (d0, d0, d1, d0); }; };
 OBSERVATION_COST = { node A { PARENTS = (); COSTS = (0); }; };
};
