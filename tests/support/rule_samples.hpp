#pragma once

// The first two are from Dan Reed's slides "Performance Monitoring and Modeling to Drive
// Reactivity" (University of Illinois), in the order and with the spacing that they have there.

#include <string_view>

namespace stepprof::test {

inline constexpr std::string_view kFurnaceRules = R"(rulebase FurnaceRules;
var roomtemp(0,100) {
  set trapez cold ( 0, 50, 0, 20 );
  set trapez medium( 50, 70, 10, 10 );
  set trapez hot ( 80, 100, 20, 0 ); };
var furnace(0,1) {
  set triangle off ( 0, 0, 0.1 );
  set triangle half( 0.5, 0.1, 0.1 );
  set triangle full( 1, 0.1, 0 ); }

// the rules
if ( roomtemp == cold ) { furnace = full; }
if ( roomtemp == medium ) { furnace = half; }
if ( roomtemp == hot ) { furnace = off; }
)";

inline constexpr std::string_view kContractRules = R"(if (distanceFromCentroid == SHORT)
    {contract = OK;}
if (distanceFromCentroid == LONG)
    {contract = VIOLATED;}
Rulebase Grads_Contract;
var distanceFromCentroid( 0, 100 )
{
  set trapez  SHORT  ( 0, 4, 1, 4 );
  set trapez  LONG   ( 8, 100, 4, 0 );
}

var contract( -1, 2 )
{
  set triangle OK      ( 1, 1, 1 );
  set triangle VIOLATED ( 0, 1, 1 );
}
)";

/// The first rule tests an output. Nothing fires for a load of 0.5 or less.
inline constexpr std::string_view kChainedRules =
    R"(if (stress == high && budget == ample) nodes = more
if (load == heavy) stress = high
var nodes(0, 8) { set triangle more(6, 2, 2); }
var stress(0, 10) { set triangle high(10, 6, 0); }
var load(0, 1) { set triangle heavy(1, 0.5, 0); }
var budget(0, 100) { set triangle ample(100, 100, 0); }
var spare(0, 1) { set trapez any(0, 1, 0, 0); }
)";

} // namespace stepprof::test
