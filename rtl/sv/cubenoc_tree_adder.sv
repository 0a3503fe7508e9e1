// Reduces up to N payloads to one, element by element: to their sum, their minimum or their maximum.
//
// The operands meet in a balanced tree of N - 1 nodes. Node k joins nodes 2k and 2k + 1, and the
// operands are nodes N to 2N - 1. A node that has only one operand below it passes that on.
module cubenoc_tree_adder #(
    parameter int N            = 5,
    parameter int PAYLOAD_BITS = 128
) (
    input  logic [1:0]                operation_i,
    input  logic [N-1:0]              present_i,
    input  logic [N*PAYLOAD_BITS-1:0] payloads_i,
    output logic [PAYLOAD_BITS-1:0]   result_o
);

  logic [2*N-1:0] present;
  logic [2*N*PAYLOAD_BITS-1:0] nodes;
  logic [31:0] first, second;

  always_comb begin
    present = {present_i, {N{1'b0}}};
    nodes = {payloads_i, {N{PAYLOAD_BITS'(0)}}};
    first = '0;
    second = '0;
    for (int k = N - 1; k > 0; k--) begin
      present[k] = present[2*k] || present[2*k+1];
      for (int e = 0; e < PAYLOAD_BITS; e += 32) begin
        first  = nodes[2*k*PAYLOAD_BITS+e+:32];
        second = nodes[(2*k+1)*PAYLOAD_BITS+e+:32];
        if (!present[2*k]) first = second;
        else if (present[2*k+1]) first = reduced(operation_i, first, second);
        nodes[k*PAYLOAD_BITS+e+:32] = first;
      end
    end
  end

  assign result_o = nodes[PAYLOAD_BITS+:PAYLOAD_BITS];

  function automatic logic [31:0] reduced(input logic [1:0] operation, input logic [31:0] a,
                                          input logic [31:0] b);
    if (operation == cubenoc_pkg::OPERATION_SUM) reduced = a + b;
    else reduced = ($signed(a) < $signed(b)) == (operation == cubenoc_pkg::OPERATION_MINIMUM) ? a : b;
  endfunction

endmodule
