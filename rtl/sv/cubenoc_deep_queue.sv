// A long queue with valid/ready on both sides, whose storage can be a synchronous SRAM.
//
// A cubenoc_stage at the output hides the memory's read cycle. While the memory is empty, words go
// straight into that stage, and so pass an empty queue in one cycle. The queue takes at least DEPTH words.
module cubenoc_deep_queue #(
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

  localparam int COUNT_BITS = $clog2(DEPTH + 1);

  logic [COUNT_BITS-1:0] stored_q;
  logic occupied, passes, write, read, reading_q;
  logic [DATA_BITS-1:0] read_data, unused_second;
  logic stage_ready, has_second, unused_tag;

  assign ready_o = stored_q != COUNT_BITS'(DEPTH);
  assign passes = !occupied && !reading_q && stage_ready;
  assign write = valid_i && ready_o && !passes;
  // The stage must have a place for this word, beside the one that is being read.
  assign read = occupied && (reading_q ? !has_second : stage_ready);

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      stored_q  <= '0;
      reading_q <= 1'b0;
    end else begin
      stored_q  <= stored_q + COUNT_BITS'(write) - COUNT_BITS'(read);
      reading_q <= read;
    end
  end

  cubenoc_fifo #(.QUEUES(1), .DEPTH(DEPTH), .DATA_BITS(DATA_BITS), .LATE_READ(1'b1)) u_fifo (
      .clk_i,
      .rst_ni,
      .push_i      (write),
      .push_queue_i(1'b0),
      .push_data_i (data_i),
      .push_tag_i  (1'b0),
      .occupied_o  (occupied),
      .front_tags_o(unused_tag),
      .pop_i       (read),
      .pop_queue_i (1'b0),
      .pop_data_o  (read_data)
  );

  cubenoc_stage #(.DEPTH(3), .SHOWN(2), .DATA_BITS(DATA_BITS)) u_stage (
      .clk_i,
      .rst_ni,
      .valid_i(reading_q || (valid_i && passes)),
      .data_i (reading_q ? read_data : data_i),
      .ready_o(stage_ready),
      .valid_o({has_second, valid_o}),
      .data_o ({unused_second, data_o}),
      .ready_i
  );

endmodule
