// A queue for the words that their reader does not take at once, so that they leave the way free for
// others. While it is empty, a word passes in the cycle in which it comes.
module cubenoc_siding #(
    parameter int DEPTH     = 16,
    parameter int DATA_BITS = 8
) (
    input  logic                 clk_i,
    input  logic                 rst_ni,
    input  logic                 valid_i,
    input  logic [DATA_BITS-1:0] data_i,
    output logic                 ready_o,
    output logic                 valid_o,
    output logic [DATA_BITS-1:0] data_o,
    input  logic                 ready_i
);

  localparam int COUNT_BITS = $clog2(DEPTH + 4);

  logic [COUNT_BITS-1:0] waiting_q;
  logic [DATA_BITS-1:0] front;
  logic empty, waits, has_front;

  assign empty = waiting_q == '0;
  assign waits = valid_i && !(empty && ready_i);
  assign {valid_o, data_o} = empty ? {valid_i, data_i} : {has_front, front};

  cubenoc_deep_queue #(.DEPTH(DEPTH), .DATA_BITS(DATA_BITS)) u_queue (
      .valid_i(waits),
      .valid_o(has_front),
      .data_o (front),
      .*
  );

  always_ff @(posedge clk_i) begin
    if (!rst_ni) waiting_q <= '0;
    else waiting_q <= waiting_q + COUNT_BITS'(waits && ready_o) - COUNT_BITS'(has_front && ready_i);
  end

endmodule
