// Merges a subordinate's R and B into packets, each of which goes to one manager.
//
// A packet of read data never waits for the subordinate. It ends wherever the next word is missing or is
// of another burst. B goes first, and is too rare to starve R, since each write took two flits or more.
module cubenoc_response_merger #(
    parameter  int TARGET_BITS = 4,
    parameter  int ID_BITS     = 4,
    // A word of read data without its ID and RLAST, and a write response without its ID.
    parameter  int R_BITS      = 131,
    parameter  int B_BITS      = 3,
    localparam int WORD_BITS   = ID_BITS + 1 + R_BITS
) (
    input  logic                                  clk_i,
    input  logic                                  rst_ni,
    // Both have the manager's number and its ID on top. RLAST follows them.
    input  logic                                  r_valid_i,
    input  logic [TARGET_BITS+WORD_BITS-1:0]      r_i,
    output logic                                  r_ready_o,
    input  logic                                  b_valid_i,
    input  logic [TARGET_BITS+ID_BITS+B_BITS-1:0] b_i,
    output logic                                  b_ready_o,

    output logic                                  valid_o,
    output logic [WORD_BITS-1:0]                  word_o,
    output logic                                  short_o,
    output logic                                  ends_o,
    output logic [TARGET_BITS-1:0]                target_o,
    input  logic                                  ready_i
);

  // Downwards: whether it is a B, the manager, and the word.
  localparam int ENTRY_BITS = 1 + TARGET_BITS + WORD_BITS;

  logic [TARGET_BITS-1:0] b_target;
  logic [ID_BITS+B_BITS-1:0] b_word;
  logic [ENTRY_BITS-1:0] front, next;
  logic has_b, has_room, has_front, has_next, ends_burst, waited_q, unused_next;

  cubenoc_stage #(.DATA_BITS(TARGET_BITS + ID_BITS + B_BITS)) u_write_responses (
      .valid_i(b_valid_i),
      .data_i (b_i),
      .ready_o(b_ready_o),
      .valid_o(has_b),
      .data_o ({b_target, b_word}),
      .ready_i(has_room),
      .*
  );

  assign r_ready_o = has_room && !has_b;

  cubenoc_stage #(.DEPTH(3), .SHOWN(2), .DATA_BITS(ENTRY_BITS)) u_words (
      .valid_i(has_b || r_valid_i),
      .data_i (has_b ? {1'b1, b_target, WORD_BITS'(b_word)} : {1'b0, r_i}),
      .ready_o(has_room),
      .valid_o({has_next, has_front}),
      .data_o ({next, front}),
      .*
  );

  assign {short_o, target_o, word_o} = front;
  assign ends_burst = short_o || front[R_BITS];
  assign ends_o = ends_burst || !has_next || next[ENTRY_BITS-1:R_BITS+1] != front[ENTRY_BITS-1:R_BITS+1];
  assign unused_next = ^next[R_BITS:0];

  // Within a burst, a packet's first word gives the next word one cycle to show. Each packet costs a cycle
  // of the link, so a steady subordinate must not send packets of one word.
  assign valid_o = has_front && (ends_burst || has_next || waited_q);

  always_ff @(posedge clk_i) begin
    if (!rst_ni) waited_q <= 1'b0;
    else waited_q <= has_front && !(ready_i && ends_o);
  end

endmodule
