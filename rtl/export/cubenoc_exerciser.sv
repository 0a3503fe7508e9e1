// Plays a list of messages into a network, while its cores stall now and then. Each flit must arrive
// once, at its core, with its payload, and if TIMED each message in the cycle that the C++ model gave.
// What arrives from trees must have the model's checksum.
module cubenoc_exerciser #(
    parameter  int HEADER_BITS  = 38,
    parameter  int PAYLOAD_BITS = 128,
    parameter  int QUEUES       = 1,
    parameter  int SINKS        = 1,
    parameter  int STALLS       = 1,
    // The header ends in the source, the message's number there, and the offset.
    parameter  int SOURCE_BITS  = 4,
    parameter  int MESSAGE_BITS = 8,
    parameter  int OFFSET_BITS  = 16,
    parameter  int CORES        = 1,
    parameter  int CORE_PORTS   = 1,
    parameter  int ROUNDS       = 1,
    parameter  int LAST_CYCLE   = 100,
    parameter  bit TIMED        = 1'b1,
    // Memories count among the CORES, but have one sink each: those whose bit is set here.
    parameter  logic [SINKS-1:0] MEMORY_SINKS = '0,
    // The messages on trees follow the others, and arrive on the VCs from FIRST_TREE_VC on.
    parameter  int VC_BITS       = 2,
    parameter  int FIRST_TREE_VC = 4,
    parameter  int TREE_MESSAGES = 0,
    parameter  int TREE_FLITS    = 0,
    parameter  logic [31:0] TREE_CHECKSUM = '0,
    localparam int UNICASTS     = CORES * ROUNDS,
    localparam int MESSAGES     = UNICASTS + TREE_MESSAGES,
    localparam int RECORD_BITS  = HEADER_BITS + 4 * 32
) (
    input  logic                            clk_i,
    input  logic                            rst_ni,
    // Message source * ROUNDS + number is, downwards: its header, its queue, the first sink of its
    // destination, its flits and the cycle of its delivery.
    input  logic [MESSAGES*RECORD_BITS-1:0] messages_i,

    output logic [QUEUES-1:0]               offer_valid_o,
    output logic [QUEUES*HEADER_BITS-1:0]   offer_header_o,
    output logic [QUEUES*PAYLOAD_BITS-1:0]  offer_payload_o,
    input  logic [QUEUES-1:0]               offer_taken_i,
    output logic [STALLS-1:0]               stall_o,
    input  logic [SINKS-1:0]                arrival_valid_i,
    input  logic [SINKS*VC_BITS-1:0]        arrival_vc_i,
    input  logic [SINKS*HEADER_BITS-1:0]    arrival_header_i,
    input  logic [SINKS*PAYLOAD_BITS-1:0]   arrival_payload_i
);

  localparam int DUE = 0, FLITS = 1, SINK = 2, QUEUE = 3;
  localparam int OFFSET_LSB = HEADER_BITS - OFFSET_BITS;
  localparam int MESSAGE_LSB = OFFSET_LSB - MESSAGE_BITS;
  localparam int SOURCE_LSB = MESSAGE_LSB - SOURCE_BITS;
  localparam int QUIET_CYCLES = 32;
  // Without TIMED, the network is taken to be stuck once no flit has arrived for so long.
  localparam int STUCK_CYCLES = LAST_CYCLE + 1000;

  // The scoreboard is a program, not hardware.
  /* verilator lint_off BLKSEQ */
  int cycle, last_arrival, flits_seen, messages_seen, tree_flits_seen;
  logic [31:0] tree_checksum;
  // By queue: the message at its front, or MESSAGES, and the flits that have left.
  int front[QUEUES], sent[QUEUES];
  // By message: the next in its queue, and a bit for each flit that has arrived.
  int next[MESSAGES];
  logic [63:0] arrived[MESSAGES];

  function automatic int field(input int message, input int which);
    field = messages_i[message*RECORD_BITS+32*which+:32];
  endfunction

  function automatic int header_field(input logic [HEADER_BITS-1:0] header, input int lsb,
                                      input int bits);
    header_field = 32'({32'b0, header} >> lsb) & ~(32'hffffffff << bits);
  endfunction

  function automatic logic [31:0] stir(input logic [31:0] word);
    stir = (word ^ (word >> 15)) * 32'h9e3779b1 + 1;
  endfunction

  function automatic logic [PAYLOAD_BITS-1:0] payload(input int message, input int offset);
    logic [31:0] word;
    word = message * 64 + offset;
    for (int w = 0; w < PAYLOAD_BITS / 32; w++) begin
      word = stir(word);
      payload[w*32+:32] = word;
    end
  endfunction

  task automatic start;
    cycle = 0;
    last_arrival = 0;
    flits_seen = 0;
    messages_seen = 0;
    tree_flits_seen = 0;
    tree_checksum = '0;
    for (int q = 0; q < QUEUES; q++) begin
      front[q] = MESSAGES;
      sent[q]  = 0;
    end
    for (int m = MESSAGES - 1; m >= 0; m--) begin
      arrived[m] = '0;
      next[m] = front[field(m, QUEUE)];
      front[field(m, QUEUE)] = m;
    end
  endtask

  task automatic receive(input int sink, input logic [HEADER_BITS-1:0] header,
                         input logic [PAYLOAD_BITS-1:0] data);
    int message, offset, first_sink;
    message = header_field(header, SOURCE_LSB, SOURCE_BITS) * ROUNDS +
        header_field(header, MESSAGE_LSB, MESSAGE_BITS);
    offset = header_field(header, OFFSET_LSB, OFFSET_BITS);
    if (message >= UNICASTS || offset >= field(message, FLITS) || arrived[message][offset])
      $fatal(1, "FAIL: cycle %0d: sink %0d got a flit that was not due", cycle, sink);
    first_sink = field(message, SINK);
    if (sink < first_sink || sink >= first_sink + (MEMORY_SINKS[first_sink] ? 1 : CORE_PORTS))
      $fatal(1, "FAIL: cycle %0d: message %0d reached the wrong sink, %0d", cycle, message, sink);
    if (data !== payload(message, offset))
      $fatal(1, "FAIL: cycle %0d: flit %0d of message %0d has wrong data", cycle, offset, message);
    arrived[message] = arrived[message] | 64'd1 << offset;
    flits_seen = flits_seen + 1;
    last_arrival = cycle;
    if (arrived[message] == (64'd1 << field(message, FLITS)) - 1) begin
      messages_seen = messages_seen + 1;
      if (TIMED && cycle != field(message, DUE))
        $fatal(1, "FAIL: message %0d arrived in cycle %0d, and in the model in cycle %0d", message,
               cycle, field(message, DUE));
    end
  endtask

  task automatic receive_from_tree(input int sink, input logic [PAYLOAD_BITS-1:0] data);
    logic [31:0] mark;
    mark = stir(sink) + (TIMED ? cycle : 0);
    for (int w = 0; w < PAYLOAD_BITS / 32; w++) mark = stir(mark ^ data[w*32+:32]);
    tree_checksum = tree_checksum + mark;
    tree_flits_seen = tree_flits_seen + 1;
    flits_seen = flits_seen + 1;
    last_arrival = cycle;
    if (tree_flits_seen > TREE_FLITS)
      $fatal(1, "FAIL: cycle %0d: more flits have arrived from trees than in the model", cycle);
  endtask

  task automatic end_cycle;
    for (int s = 0; s < SINKS; s++) begin
      if (arrival_valid_i[s] && 32'(arrival_vc_i[s*VC_BITS+:VC_BITS]) >= FIRST_TREE_VC) begin
        receive_from_tree(s, arrival_payload_i[s*PAYLOAD_BITS+:PAYLOAD_BITS]);
      end else if (arrival_valid_i[s]) begin
        receive(s, arrival_header_i[s*HEADER_BITS+:HEADER_BITS],
                arrival_payload_i[s*PAYLOAD_BITS+:PAYLOAD_BITS]);
      end
    end
    for (int q = 0; q < QUEUES; q++) begin
      if (offer_taken_i[q]) begin
        sent[q] = sent[q] + 1;
        if (sent[q] == field(front[q], FLITS)) begin
          sent[q]  = 0;
          front[q] = next[front[q]];
        end
      end
    end
    if (cycle == (TIMED ? LAST_CYCLE + QUIET_CYCLES :
                  last_arrival + (messages_seen == UNICASTS && tree_flits_seen == TREE_FLITS ?
                                  QUIET_CYCLES : STUCK_CYCLES))) begin
      if (messages_seen != UNICASTS)
        $fatal(1, "FAIL: only %0d of %0d messages arrived", messages_seen, UNICASTS);
      if (tree_flits_seen != TREE_FLITS)
        $fatal(1, "FAIL: only %0d of %0d flits arrived from trees", tree_flits_seen, TREE_FLITS);
      if (tree_checksum !== TREE_CHECKSUM)
        $fatal(1, "FAIL: the flits from trees differ from the model's in data, sink or cycle");
      $write("PASS: %0d flits in %0d messages, the last in cycle %0d", flits_seen, MESSAGES,
             last_arrival);
      if (TIMED) $display(", all as in the model");
      else $display(", where the model's was in cycle %0d", LAST_CYCLE);
      $finish;
    end
    cycle = cycle + 1;
  endtask

  always @(posedge clk_i) begin
    if (rst_ni) end_cycle;
    else start;
    for (int q = 0; q < QUEUES; q++) begin
      offer_valid_o[q] <= front[q] != MESSAGES;
      if (front[q] != MESSAGES) begin
        offer_header_o[q*HEADER_BITS+:HEADER_BITS] <= messages_i[front[q]*RECORD_BITS+4*32+:HEADER_BITS];
        offer_header_o[q*HEADER_BITS+cubenoc_pkg::LAST] <= sent[q] == field(front[q], FLITS) - 1;
        offer_payload_o[q*PAYLOAD_BITS+:PAYLOAD_BITS] <= payload(front[q], sent[q]);
      end
    end
    // The model was given the same stalls.
    for (int s = 0; s < STALLS; s++) stall_o[s] <= (cycle + 7 * s) % 23 < 6;
  end
  /* verilator lint_on BLKSEQ */

endmodule
