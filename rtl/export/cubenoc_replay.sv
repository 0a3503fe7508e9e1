// Plays the stimulus files of a workload into a network, and checks what arrives.
//
// Each packet must arrive once, whole, unchanged and at its destination. The cycle of its arrival, and
// its order among other packets, are free. A packet is offered once the arrivals that it waits for
// have come. The plusarg +stalls=PERCENT makes the cores refuse flits at random.
module cubenoc_replay #(
    // The folder of the files, and the number of lines in flits.hex, packets.hex and arrivals.hex.
    parameter      FOLDER        = "replay",
    parameter  int FLITS         = 1,
    parameter  int PACKETS       = 1,
    parameter  int ARRIVALS      = 1,
    parameter  int PLACES        = 1,
    parameter  int QUEUES        = 1,
    parameter  int SINKS         = 1,
    parameter  int STALLS        = 1,
    parameter  int STALL_PERCENT = 0,
    parameter  int FLIT_BITS     = 32,
    parameter  int VC_BITS       = 1,
    // The bits that no router may change. The VCs from FIRST_TREE_VC on have the second mask.
    parameter  logic [FLIT_BITS-1:0] COMPARED      = '1,
    parameter  logic [FLIT_BITS-1:0] TREE_COMPARED = '1,
    parameter  int FIRST_TREE_VC = 2,
    // The network is taken to be stuck once no flit has entered or left it for so long.
    parameter  int STUCK_CYCLES  = 10000
) (
    input  logic                        clk_i,
    input  logic                        rst_ni,

    output logic [QUEUES-1:0]           offer_valid_o,
    output logic [QUEUES*VC_BITS-1:0]   offer_vc_o,
    output logic [QUEUES*FLIT_BITS-1:0] offer_flit_o,
    input  logic [QUEUES-1:0]           offer_taken_i,
    output logic [STALLS-1:0]           stall_o,
    input  logic [SINKS-1:0]            arrival_valid_i,
    input  logic [SINKS*VC_BITS-1:0]    arrival_vc_i,
    input  logic [SINKS*FLIT_BITS-1:0]  arrival_flit_i
);

  // The columns of packets.hex and arrivals.hex, from the right.
  localparam int LENGTH = 0, FIRST = 1, PLACE = 2, DELAY = 2, AWAITED = 3, VC = 4, QUEUE = 5;
  localparam int NONE = -1;
  localparam int QUIET_CYCLES = 64;

  logic [FLIT_BITS-1:0] flits[0:FLITS-1];
  logic [6*32-1:0] packets[0:PACKETS-1];
  logic [3*32-1:0] arrivals[0:ARRIVALS-1];
  logic [31:0] sink_places[0:SINKS-1];

  // The player and its scoreboard are a program, not hardware.
  /* verilator lint_off BLKSEQ */
  int stall_percent, cycle, last_move, last_arrival, flits_seen, packets_seen;
  // By queue: the packet at its front, and the flits of it that have left. By packet: the next in
  // its queue. By flit: whether it has left.
  int front[QUEUES], sent[QUEUES], next[PACKETS];
  logic has_left[FLITS];
  // By arrival: its flits to come, and the cycle by which it and all before it at its place had come.
  int missing[ARRIVALS], settled_at[ARRIVALS];
  // By place: its first arrival that has not settled, and the end of its arrivals.
  int unsettled[PLACES], place_end[PLACES];
  // By sink and VC: the arrival that is under way.
  int under_way[SINKS<<VC_BITS];

  initial begin
    $readmemh({FOLDER, "/flits.hex"}, flits);
    $readmemh({FOLDER, "/packets.hex"}, packets);
    $readmemh({FOLDER, "/arrivals.hex"}, arrivals);
    $readmemh({FOLDER, "/sinks.hex"}, sink_places);
    if ((arrival(ARRIVALS - 1, LENGTH) > 0 && packet(PACKETS - 1, LENGTH) > 0) !== 1'b1)
      $fatal(1, "FAIL: cannot read the files in %s; run this in the export's folder", FOLDER);
    if (!$value$plusargs("stalls=%d", stall_percent)) stall_percent = STALL_PERCENT;
  end

  // An int is wider than the index that it holds.
  /* verilator lint_off UNUSEDSIGNAL */
  function automatic logic signed [31:0] packet(input int number, input int column);
    packet = packets[number][32*column+:32];
  endfunction

  function automatic logic signed [31:0] arrival(input int number, input int column);
    arrival = arrivals[number][32*column+:32];
  endfunction

  // The line of flits.hex with the next flit of that arrival.
  function automatic int next_line(input int number);
    next_line = arrival(number, FIRST) + arrival(number, LENGTH) - missing[number];
  endfunction

  // Whether `flit` is the next of that arrival.
  function automatic logic is_due(input int number, input logic [FLIT_BITS-1:0] flit, input int vc);
    int line;
    line = next_line(number);
    if (vc >= FIRST_TREE_VC) is_due = (flit & TREE_COMPARED) === (flits[line] & TREE_COMPARED);
    else is_due = has_left[line] && (flit & COMPARED) === (flits[line] & COMPARED);
  endfunction

  // The cycle from which a packet may be offered; NONE while it waits for an arrival.
  function automatic int start_of(input int number);
    int awaited;
    awaited  = packet(number, AWAITED) == 0 ? 0 : settled_at[packet(number, AWAITED)-1];
    start_of = awaited == NONE ? NONE : awaited + packet(number, DELAY);
  endfunction

  task automatic start;
    cycle = 0;
    last_move = 0;
    last_arrival = 0;
    flits_seen = 0;
    packets_seen = 0;
    for (int q = 0; q < QUEUES; q++) begin
      front[q] = NONE;
      sent[q]  = 0;
    end
    for (int p = PACKETS - 1; p >= 0; p--) begin
      next[p] = front[packet(p, QUEUE)];
      front[packet(p, QUEUE)] = p;
    end
    for (int f = 0; f < FLITS; f++) has_left[f] = 1'b0;
    for (int p = 0; p < PLACES; p++) begin
      unsettled[p] = 0;
      place_end[p] = 0;
    end
    for (int a = ARRIVALS - 1; a >= 0; a--) begin
      missing[a] = arrival(a, LENGTH);
      settled_at[a] = NONE;
      unsettled[arrival(a, PLACE)] = a;
      if (place_end[arrival(a, PLACE)] == 0) place_end[arrival(a, PLACE)] = a + 1;
    end
    for (int s = 0; s < SINKS << VC_BITS; s++) under_way[s] = NONE;
  endtask

  task automatic receive(input int sink, input int vc, input logic [FLIT_BITS-1:0] flit);
    int place, number;
    place  = sink_places[sink];
    number = under_way[sink<<VC_BITS|vc];
    if (number == NONE) begin
      for (int a = unsettled[place]; number == NONE && a < place_end[place]; a++) begin
        if (missing[a] == arrival(a, LENGTH) && is_due(a, flit, vc)) number = a;
      end
      if (number == NONE)
        $fatal(1, "FAIL: cycle %0d: sink %0d got %h, which begins no packet that is due there",
               cycle, sink, flit);
    end else if (!is_due(number, flit, vc)) begin
      $fatal(1, "FAIL: cycle %0d: sink %0d got %h, where %h is due", cycle, sink, flit,
             flits[next_line(number)]);
    end
    missing[number] = missing[number] - 1;
    if (missing[number] == 0) begin
      packets_seen = packets_seen + 1;
      number = NONE;
    end
    under_way[sink<<VC_BITS|vc] = number;
    for (int a = unsettled[place]; a < place_end[place] && missing[a] == 0; a++) begin
      settled_at[a] = cycle;
      unsettled[place] = a + 1;
    end
    flits_seen = flits_seen + 1;
    last_arrival = cycle;
    last_move = cycle;
  endtask

  task automatic end_cycle;
    for (int q = 0; q < QUEUES; q++) begin
      if (offer_taken_i[q]) begin
        has_left[packet(front[q], FIRST)+sent[q]] = 1'b1;
        sent[q] = sent[q] + 1;
        last_move = cycle;
        if (sent[q] == packet(front[q], LENGTH)) begin
          sent[q]  = 0;
          front[q] = next[front[q]];
        end
      end else if (front[q] != NONE && start_of(front[q]) > cycle) begin
        last_move = cycle;
      end
    end
    for (int s = 0; s < SINKS; s++) begin
      if (arrival_valid_i[s])
        receive(s, 32'(arrival_vc_i[s*VC_BITS+:VC_BITS]), arrival_flit_i[s*FLIT_BITS+:FLIT_BITS]);
    end
    if (packets_seen == ARRIVALS && cycle == last_move + QUIET_CYCLES) begin
      $display("PASS: %0d flits in %0d packets, the last in cycle %0d", flits_seen, ARRIVALS,
               last_arrival);
      $finish;
    end
    if (cycle == last_move + STUCK_CYCLES)
      $fatal(1, "FAIL: only %0d of %0d packets arrived, and nothing has moved since cycle %0d",
             packets_seen, ARRIVALS, last_move);
    cycle = cycle + 1;
  endtask

  always @(posedge clk_i) begin
    if (rst_ni) end_cycle;
    else start;
    for (int q = 0; q < QUEUES; q++) begin
      offer_valid_o[q] <= 1'b0;
      if (front[q] != NONE) begin
        offer_valid_o[q] <= start_of(front[q]) != NONE && start_of(front[q]) <= cycle;
        offer_vc_o[q*VC_BITS+:VC_BITS] <= VC_BITS'(packet(front[q], VC));
        offer_flit_o[q*FLIT_BITS+:FLIT_BITS] <= flits[packet(front[q], FIRST)+sent[q]];
      end
    end
    for (int s = 0; s < STALLS; s++) stall_o[s] <= $urandom % 100 < stall_percent;
  end
  /* verilator lint_on UNUSEDSIGNAL */
  /* verilator lint_on BLKSEQ */

endmodule
