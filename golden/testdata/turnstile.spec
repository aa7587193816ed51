-- modelc 1 {"source":"../../examples/turnstile.pdl","to":"rm","part":"spec"}
-- safe: AG !error
inv "safe" ~(call = idle) | ~error;
-- no_free_ride: [(unlock ∪ pass)*] [pass] false
atl "no_free_ride" ~(E X ((E F (call = idle)) & ((call = in_modality2) &
    (E ((call = in_modality2) U ((E F ((call = idle) & true)) & ((call = idle) & (E X ((E F ((call = idle) & true &
    true)) & ((call = in_modality1) & (E ((call = in_modality1) U ((E F ((call = idle) & true & true & true)) &
    (call = idle))))))))))))));
-- two_rides: <pay(2); unlock; pass; unlock; pass> credit = 0
atl "two_rides" E X ((E F (call = idle)) & ((call = in_modality3) & (E ((call = in_modality3) U ((E F ((call = idle) &
    true)) & ((call = idle) & (credit = 0)))))));
-- never_jammed: AG EF gate = locked
atl "never_jammed" A G ((E F (call = idle)) => ((call = idle) => (E F ((E F ((call = idle) & true)) & ((call = idle) &
    (gate = locked))))));
