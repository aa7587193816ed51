-- modelc 1 {"source":"../../examples/shop.json","to":"rm","part":"spec"}
-- composition: <<orchestrator>> G (!stuck & (target_final -> services_final))
atl "composition" <<orchestrator>> G ((~stuck) & ((Shop = idle) => ((Courier = free) & (Post = Post_free))));
