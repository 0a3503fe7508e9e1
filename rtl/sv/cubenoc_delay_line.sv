// Delays a valid bit and its data by CYCLES registers in a row. With CYCLES = 0 it is a wire, so
// that a pipeline stage can be left out by a parameter.
//
// Only the valid bits are reset, since data counts only while it is valid. The data registers hold
// still while the line is empty, which spares toggling in hardware and copying in a simulator.
module cubenoc_delay_line #(
    parameter int CYCLES    = 1,
    parameter int DATA_BITS = 8
) (
    input  logic                 clk_i,
    input  logic                 rst_ni,
    input  logic                 valid_i,
    input  logic [DATA_BITS-1:0] data_i,
    output logic                 valid_o,
    output logic [DATA_BITS-1:0] data_o
);

  if (CYCLES == 0) begin : g_wire
    logic unused_clock;

    assign unused_clock = clk_i ^ rst_ni;
    assign valid_o = valid_i;
    assign data_o = data_i;
  end else begin : g_registers
    logic [CYCLES-1:0] valid_d, valid_q;
    logic [CYCLES*DATA_BITS-1:0] data_q;

    assign valid_d = CYCLES'({valid_q, valid_i});

    always_ff @(posedge clk_i) begin
      if (!rst_ni) valid_q <= '0;
      else valid_q <= valid_d;
    end

    always_ff @(posedge clk_i) begin
      if (valid_d != '0) data_q <= (CYCLES * DATA_BITS)'({data_q, data_i});
    end

    assign valid_o = valid_q[CYCLES-1];
    assign data_o  = data_q[(CYCLES-1)*DATA_BITS+:DATA_BITS];
  end

endmodule
