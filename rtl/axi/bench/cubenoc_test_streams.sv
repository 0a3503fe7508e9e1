// Sends random frames to all endpoints, and checks the beats that arrive.
//
// The n-th beat from one endpoint to another follows from their numbers and n, so a receiver notices any
// beat that is lost, changed or out of order. A sender with an odd number may change TDEST within a frame.
// The frames of the others must arrive unbroken for BURST_BEATS beats at a time.
module cubenoc_test_streams #(
    parameter  int DATA_BITS    = 128,
    parameter  int ID_BITS      = 4,
    parameter  int USER_BITS    = 1,
    parameter  int BURST_BEATS  = 256,
    parameter  int ENDPOINTS    = 16,
    localparam int TARGET_BITS  = cubenoc_pkg::index_bits(ENDPOINTS),
    localparam int WIDE_ID_BITS = TARGET_BITS + ID_BITS
) (
    input  logic                    clk_i,
    input  logic                    rst_ni,
    input  int                      number_i,
    input  int                      seed_i,
    input  int                      frames_i,
    // The frames that it has sent and received whole.
    output int                      sent_o,
    output int                      received_o,

    output logic [DATA_BITS-1:0]    s_axis_tdata,
    output logic [DATA_BITS/8-1:0]  s_axis_tkeep,
    output logic                    s_axis_tlast,
    output logic [ID_BITS-1:0]      s_axis_tid,
    output logic [TARGET_BITS-1:0]  s_axis_tdest,
    output logic [USER_BITS-1:0]    s_axis_tuser,
    output logic                    s_axis_tvalid,
    input  logic                    s_axis_tready,
    input  logic                    s_axis_decerr,

    input  logic [DATA_BITS-1:0]    m_axis_tdata,
    input  logic [DATA_BITS/8-1:0]  m_axis_tkeep,
    input  logic                    m_axis_tlast,
    input  logic [WIDE_ID_BITS-1:0] m_axis_tid,
    input  logic [TARGET_BITS-1:0]  m_axis_tdest,
    input  logic [USER_BITS-1:0]    m_axis_tuser,
    input  logic                    m_axis_tvalid,
    output logic                    m_axis_tready
);

  localparam int BEAT_BITS = ID_BITS + 1 + USER_BITS + DATA_BITS / 8 + DATA_BITS;
  localparam int LAST = BEAT_BITS - ID_BITS - 1;

  // The test is a program, not hardware.
  /* verilator lint_off BLKSEQ */
  int cycle, sent, received, target;
  // By endpoint: the frames so far, and the beats of the present frame.
  int frames_to[ENDPOINTS], beats_to[ENDPOINTS], frames_from[ENDPOINTS], beats_from[ENDPOINTS];
  // The sender whose frame may not be interrupted, or -1.
  int unbroken;
  logic dropped_q;

  `include "cubenoc_test_draws.svh"

  // Downwards: TID, TLAST, TUSER, TKEEP, TDATA. One frame in 32 may be longer than a packet.
  function automatic logic [BEAT_BITS-1:0] beat_of(input int from, input int to, input int frame, input int beat);
    logic [31:0] key, own;
    logic [DATA_BITS-1:0] data;
    logic [DATA_BITS/8-1:0] keep;
    logic [USER_BITS-1:0] user;
    logic [ID_BITS-1:0] id;
    logic last;
    key = cubenoc_test_pkg::mark(seed_i, from * ENDPOINTS + to, frame);
    own = cubenoc_test_pkg::stir(key + beat);
    id = ID_BITS'(key >> 16);
    last = beat == (key >> 5) % (key[4:0] == '0 ? 2 * BURST_BEATS + 1 : 8);
    user = user_of(own + 1);
    keep = (DATA_BITS / 8)'(data_of(own + 2));
    if (own[1:0] != '0) keep = '1;
    data = data_of(own);
    beat_of = {id, last, user, keep, data};
  endfunction

  task automatic send;
    logic [BEAT_BITS-1:0] beat;
    beat = beat_of(number_i, target, frames_to[target], beats_to[target]);
    {s_axis_tid, s_axis_tlast, s_axis_tuser, s_axis_tkeep, s_axis_tdata} <= beat;
    {s_axis_tvalid, s_axis_tdest} <= {1'b1, TARGET_BITS'(target)};
    beats_to[target] = beat[LAST] ? 0 : beats_to[target] + 1;
    frames_to[target] = frames_to[target] + 32'(beat[LAST]);
    sent = sent + 32'(beat[LAST]);
    if (beat[LAST] || (number_i % 2 == 1 && draw(8) == 0)) target = draw(ENDPOINTS);
    if (ENDPOINTS < 1 << TARGET_BITS && beat[LAST] && draw(16) == 0) target = -1;
  endtask

  task automatic receive;
    int from;
    from = 32'(m_axis_tid[WIDE_ID_BITS-1:ID_BITS]);
    if (32'(m_axis_tdest) !== number_i || from >= ENDPOINTS ||
        {m_axis_tid[ID_BITS-1:0], m_axis_tlast, m_axis_tuser, m_axis_tkeep, m_axis_tdata} !==
        beat_of(from, number_i, frames_from[from], beats_from[from]))
      $fatal(1, "FAIL: cycle %0d: endpoint %0d got a beat that is not the next from %0d", cycle, number_i, from);
    if (unbroken >= 0 && from != unbroken)
      $fatal(1, "FAIL: cycle %0d: at endpoint %0d, a frame from %0d is interrupted", cycle, number_i, unbroken);
    beats_from[from] = m_axis_tlast ? 0 : beats_from[from] + 1;
    frames_from[from] = frames_from[from] + 32'(m_axis_tlast);
    received = received + 32'(m_axis_tlast);
    unbroken = from % 2 == 0 && beats_from[from] > 0 && beats_from[from] < BURST_BEATS ? from : -1;
  endtask

  always @(posedge clk_i) begin
    if (!rst_ni) begin
      random = cubenoc_test_pkg::mark(seed_i, number_i, 3);
      {cycle, sent, received} = '0;
      target = draw(ENDPOINTS);
      unbroken = -1;
      for (int e = 0; e < ENDPOINTS; e++) begin
        frames_to[e] = 0;
        beats_to[e] = 0;
        frames_from[e] = 0;
        beats_from[e] = 0;
      end
      {s_axis_tvalid, m_axis_tready, dropped_q} <= '0;
    end else begin
      stall_quarters = cubenoc_test_pkg::stall_quarters(number_i, cycle);
      if (s_axis_decerr !== dropped_q)
        $fatal(1, "FAIL: cycle %0d: s_axis_decerr of endpoint %0d is wrong", cycle, number_i);
      dropped_q <= s_axis_tvalid && s_axis_tready && 32'(s_axis_tdest) >= ENDPOINTS;
      if (m_axis_tvalid && m_axis_tready) receive;
      if (s_axis_tready) s_axis_tvalid <= 1'b0;
      if (target < 0 && (!s_axis_tvalid || s_axis_tready)) begin
        {s_axis_tvalid, s_axis_tdest} <= '1;
        target = draw(ENDPOINTS);
      end else if (sent < frames_i && (!s_axis_tvalid || s_axis_tready)) begin
        if (goes()) send;
      end
      m_axis_tready <= goes() && (m_axis_tvalid || number_i % 2 == 0);
      cycle = cycle + 1;
    end
    sent_o <= sent;
    received_o <= received;
  end
  /* verilator lint_on BLKSEQ */

endmodule
