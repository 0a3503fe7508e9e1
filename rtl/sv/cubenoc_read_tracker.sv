// The reads of one manager: it lets each request go once there is room for all of its data, and stores
// that data until the manager takes it.
//
// Read data therefore never waits in the network. A manager that holds RREADY low stops only its own
// reads, and fills no VC that others need. Beats of different IDs leave in the order of their arrival.
// The beats of a request with an error are made here, in cycles in which none arrives.
module cubenoc_read_tracker #(
    parameter int ID_BITS    = 4,
    parameter int DATA_BITS  = 128,
    parameter int USER_BITS  = 1,
    parameter int READ_BEATS = 512
) (
    input  logic                                   clk_i,
    input  logic                                   rst_ni,
    // From a cubenoc_request_gate.
    input  logic                                   valid_i,
    input  logic [ID_BITS-1:0]                     id_i,
    input  logic [7:0]                             len_i,
    input  logic [1:0]                             error_i,
    output logic                                   take_o,
    // The request can go, and it goes.
    output logic                                   send_o,
    input  logic                                   sent_i,
    // Beats. Downwards: id, last, user, resp, data.
    input  logic                                   arrives_i,
    input  logic [ID_BITS+USER_BITS+DATA_BITS+2:0] beat_i,
    output logic                                   valid_o,
    output logic [ID_BITS+USER_BITS+DATA_BITS+2:0] beat_o,
    input  logic                                   ready_i
);

  localparam int ROOM_BITS = cubenoc_pkg::larger(9, $clog2(READ_BEATS + 1));

  // The places that are neither in use nor promised to a request.
  logic [ROOM_BITS-1:0] room_q, needed;
  logic [7:0] refused_q;
  logic refuses, refuses_last, has_place;

  assign needed = error_i[1] ? ROOM_BITS'(1) : ROOM_BITS'(len_i) + 1'b1;
  assign send_o = valid_i && !error_i[1] && room_q >= needed;
  assign refuses = valid_i && error_i[1] && room_q >= needed && !arrives_i;
  assign refuses_last = refused_q == len_i;
  assign take_o = sent_i || (refuses && refuses_last);

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      room_q <= ROOM_BITS'(READ_BEATS);
      refused_q <= '0;
    end else begin
      room_q <= room_q - (sent_i || refuses ? needed : '0) + ROOM_BITS'(valid_o && ready_i);
      if (refuses) refused_q <= refuses_last ? '0 : refused_q + 1'b1;
    end
  end

  cubenoc_deep_queue #(.DEPTH(READ_BEATS), .DATA_BITS(ID_BITS + USER_BITS + DATA_BITS + 3)) u_beats (
      .valid_i(arrives_i || refuses),
      .data_i (arrives_i ? beat_i : {id_i, refuses_last, USER_BITS'(0), error_i, DATA_BITS'(0)}),
      .ready_o(has_place),
      .data_o (beat_o),
      .*
  );

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni && arrives_i) begin : data_has_its_place
      assert (has_place);
    end
  end
`endif

endmodule
