// A whole router among neighbours that do anything the contract allows. It conserves credits on both
// sides, and never interleaves two packets in an output VC. Each flit's payload is the number of its
// input VC, so the pins show whose it is.
module cubenoc_router_proof #(
    parameter  int STAGES      = 3,
    localparam int PORTS       = 3,
    localparam int VCS         = 2,
    localparam int DEPTH       = 2,
    localparam int HEADER_BITS = 8
) (
    input logic                         clk_i,
    // What the neighbours would like to do.
    input logic [PORTS-1:0]             send_i,
    input logic [PORTS-1:0]             send_vc_i,
    input logic [PORTS*HEADER_BITS-1:0] send_header_i,
    input logic [PORTS-1:0]             free_slot_i,
    input logic [PORTS-1:0]             free_slot_vc_i
);

  localparam int N = PORTS * VCS;
  localparam int ID_BITS = 3;
  localparam int HEAD = cubenoc_pkg::HEAD, TAIL = cubenoc_pkg::TAIL;
  // What is on the output pins has left the router's registers already.
  localparam bit REGISTERED = STAGES > 1;

  logic rst_n = 1'b0;
  logic [PORTS-1:0] in_valid, out_valid, out_vc, credit_in, credit_out, credit_out_vc;
  logic [PORTS*HEADER_BITS-1:0] in_header, out_header;
  logic [PORTS*ID_BITS-1:0] in_payload, out_payload;

  always_ff @(posedge clk_i) rst_n <= 1'b1;

  // The middle router of a line of three.
  cubenoc_router #(
      .PORTS(PORTS), .LINK_PORTS(2), .VCS(VCS), .BUFFER_FLITS(DEPTH), .STAGES(STAGES),
      .CUBE(cubenoc_pkg::CUBE_MESH), .DIMENSIONS(1), .RADIX(512'd3), .CLASSES(1), .CLASS_BITS(0),
      .ADDRESS_BITS(2), .HEADER_BITS(HEADER_BITS), .PAYLOAD_BITS(ID_BITS)
  ) dut (
      .clk_i, .rst_ni(rst_n), .address_i(2'd1), .table_i(1'b0),
      .flit_valid_i(in_valid), .flit_vc_i(send_vc_i),
      .flit_header_i(in_header), .flit_payload_i(in_payload),
      .credit_valid_o(credit_out), .credit_vc_o(credit_out_vc),
      .flit_valid_o(out_valid), .flit_vc_o(out_vc),
      .flit_header_o(out_header), .flit_payload_o(out_payload),
      .credit_valid_i(credit_in), .credit_vc_i(free_slot_vc_i)
  );

  // By input VC: the sender has a credit and is within a packet; the output VC that it holds; the
  // next flit to leave it is a head.
  logic [N-1:0] may_send, sending, holds, head_is_next;
  logic [N*ID_BITS-1:0] held;

  for (genvar p = 0; p < PORTS; p++) begin : \dut.g_input
    (* hierconn *) wire \u_port.u_buffer.read_slot_q[0] , \u_port.u_buffer.read_slot_q[1] ;
    (* hierconn *) wire \u_port.u_buffer.write_slot_q[0] , \u_port.u_buffer.write_slot_q[1] ;
    (* hierconn *) wire [VCS-1:0] \u_port.u_buffer.occupied_q ;
    (* hierconn *) wire [10:0] \u_port.u_buffer.u_memory.data_q[0] , \u_port.u_buffer.u_memory.data_q[1] ;
    (* hierconn *) wire [10:0] \u_port.u_buffer.u_memory.data_q[2] , \u_port.u_buffer.u_memory.data_q[3] ;
    wire [ID_BITS-1:0] id = p * VCS + send_vc_i[p];

    assign in_valid[p] = send_i[p] && may_send[id];
    assign in_header[p*HEADER_BITS+:HEADER_BITS] =
        {send_header_i[p*HEADER_BITS+1+:HEADER_BITS-1], !sending[id]};
    assign in_payload[p*ID_BITS+:ID_BITS] = id;

    for (genvar v = 0; v < VCS; v++) begin : \u_port.g_vc
      (* hierconn *) wire \u_vc.holds_q , \u_vc.vc_q ;
      (* hierconn *) wire [1:0] \u_vc.port_q ;

      assign holds[p*VCS+v] = \u_vc.holds_q ;
      assign held[(p*VCS+v)*ID_BITS+:ID_BITS] = {\u_vc.port_q , \u_vc.vc_q };
      always_comb if (rst_n) assert (\u_vc.port_q < PORTS);
    end

    for (genvar v = 0; v < VCS; v++) begin : \u_port.u_buffer.g_queue
      localparam int I = p * VCS + v;
      (* hierconn *) wire [5:0] \tags_q[0] , \tags_q[1] ;
      wire read_slot = v == 0 ? \u_port.u_buffer.read_slot_q[0] : \u_port.u_buffer.read_slot_q[1] ;
      wire write_slot = v == 0 ? \u_port.u_buffer.write_slot_q[0] : \u_port.u_buffer.write_slot_q[1] ;
      wire [10:0] data_0 = v == 0 ? \u_port.u_buffer.u_memory.data_q[0] : \u_port.u_buffer.u_memory.data_q[2] ;
      wire [10:0] data_1 = v == 0 ? \u_port.u_buffer.u_memory.data_q[1] : \u_port.u_buffer.u_memory.data_q[3] ;
      wire [1:0] stored = !\u_port.u_buffer.occupied_q [v] ? 0 : read_slot != write_slot ? 1 : 2;
      wire [10:0] first = read_slot ? data_1 : data_0, second = read_slot ? data_0 : data_1;
      wire [5:0] first_tag = read_slot ? \tags_q[1] : \tags_q[0] ;
      wire [5:0] second_tag = read_slot ? \tags_q[0] : \tags_q[1] ;
      wire enters = in_valid[p] && send_vc_i[p] == v;
      wire returns = credit_out[p] && credit_out_vc[p] == v;
      logic [2:0] spent_q;
      logic sending_q;

      always_ff @(posedge clk_i) begin
        spent_q <= rst_n ? spent_q + enters - returns : '0;
        if (!rst_n) sending_q <= 1'b0;
        else if (enters) sending_q <= !in_header[p*HEADER_BITS+TAIL];
      end

      assign may_send[I] = spent_q < DEPTH;
      assign sending[I] = sending_q;
      assign head_is_next[I] = stored != 0 ? first[ID_BITS+HEAD] : !sending_q;

      always_comb begin
        if (rst_n) begin
          // The promise: each credit that the sender has spent is a flit here, or on its way back.
          assert (spent_q == stored + (REGISTERED && returns) && spent_q <= DEPTH);
          // For the induction: the buffer holds its sender's packets, whole and routed.
          assert (stored != 0 || read_slot == write_slot);
          assert (holds[I] || head_is_next[I]);
          if (stored != 0) begin
            assert (first[ID_BITS-1:0] == I && $countones(first_tag[5:3]) == 1);
            assert (first[ID_BITS+TAIL] == first_tag[0]);
            assert (first_tag[0] == (stored == 2 ? second[ID_BITS+HEAD] : !sending_q));
          end
          if (stored == 2) begin
            assert (second[ID_BITS-1:0] == I && $countones(second_tag[5:3]) == 1);
            assert (second[ID_BITS+TAIL] == second_tag[0] && second_tag[0] == !sending_q);
          end
        end
      end
    end
  end

  for (genvar p = 0; p < PORTS; p++) begin : \dut.g_output
    (* hierconn *) wire [VCS-1:0] \u_port.free_q , \u_port.has_credit_o ;
    (* hierconn *) wire [2*VCS-1:0] \u_port.credits ;
    wire [VCS-1:0] owes;

    assign credit_in[p] = free_slot_i[p] && owes[free_slot_vc_i[p]];

    for (genvar v = 0; v < VCS; v++) begin : g_receiver
      wire leaves = out_valid[p] && out_vc[p] == v;
      wire returns = credit_in[p] && free_slot_vc_i[p] == v;
      wire [ID_BITS-1:0] sender = out_payload[p*ID_BITS+:ID_BITS];
      wire [1:0] credits = \u_port.credits [2*v+:2];
      logic [2:0] owed_q;
      // A packet is under way, and from which input VC.
      logic open_q;
      logic [ID_BITS-1:0] owner_q;
      logic [N-1:0] holders;
      wire open_d = leaves ? !out_header[p*HEADER_BITS+TAIL] : open_q;
      wire [ID_BITS-1:0] owner_d = leaves ? sender : owner_q;
      wire is_open = REGISTERED ? open_d : open_q;
      wire [ID_BITS-1:0] owner = REGISTERED ? owner_d : owner_q;

      always_ff @(posedge clk_i) begin
        owed_q  <= rst_n ? owed_q + leaves - returns : '0;
        open_q  <= rst_n && open_d;
        owner_q <= owner_d;
      end

      assign owes[v] = owed_q != '0;

      always_comb begin
        for (int i = 0; i < N; i++) holders[i] = holds[i] && held[i*ID_BITS+:ID_BITS] == p * VCS + v;
        if (rst_n) begin
          // The promises: no credit is made or lost; a head follows a tail, and the rest of a packet
          // comes from where its head did.
          assert (credits + owed_q + (REGISTERED && leaves) == DEPTH);
          if (leaves) assert (out_header[p*HEADER_BITS+HEAD] ? !open_q : open_q && sender == owner_q);
          // For the induction: a VC that is not free has one holder, whose packet is the open one.
          assert (\u_port.has_credit_o [v] == (credits != '0));
          assert ($countones(holders) == !\u_port.free_q [v]);
          assert ((holders & ~head_is_next) == (is_open ? N'(1) << owner : '0));
          assert (!is_open || owner < N);
        end
      end
    end
  end

endmodule
