// A Yosys techmap for <, <=, > and >=.
//
// Left alone, Yosys gives every comparison a carry chain, and half of them a test for equality
// beside it. A chain alone is enough. With a constant or with few bits, plain gates are smaller
// still, and ABC can merge them with the logic around them.
(* techmap_celltype = "$lt $le $gt $ge" *)
module compare (A, B, Y);
  parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1;
  parameter _TECHMAP_CELLTYPE_ = "", _TECHMAP_CONSTMSK_A_ = 0, _TECHMAP_CONSTMSK_B_ = 0;

  input  [A_WIDTH-1:0] A;
  input  [B_WIDTH-1:0] B;
  output [Y_WIDTH-1:0] Y;

  localparam Width    = A_WIDTH > B_WIDTH ? A_WIDTH : B_WIDTH;
  localparam Signed   = A_SIGNED && B_SIGNED;
  localparam Swapped  = _TECHMAP_CELLTYPE_ == "$gt" || _TECHMAP_CELLTYPE_ == "$le";
  localparam OrEqual  = _TECHMAP_CELLTYPE_ == "$ge" || _TECHMAP_CELLTYPE_ == "$le";
  localparam Constant = &_TECHMAP_CONSTMSK_A_ || &_TECHMAP_CONSTMSK_B_;

  // Flipping the sign bits puts signed numbers in unsigned order.
  wire [Width-1:0] sign = Signed << (Width - 1);
  wire [Width-1:0] a    = {{Width{Signed && A[A_WIDTH-1]}}, A} ^ sign;
  wire [Width-1:0] b    = {{Width{Signed && B[B_WIDTH-1]}}, B} ^ sign;
  wire [Width-1:0] x    = Swapped ? b : a;
  wire [Width-1:0] y    = Swapped ? a : b;
  wire [Width-1:0] at_least;  // x[n:0] >= y[n:0]

  if (Constant || Width <= 6) begin
    \$lcu #(.WIDTH(Width)) gates (.P(x | ~y), .G(x & ~y), .CI(1'b1), .CO(at_least));
  end else begin
    wire [Width-1:0] unused[0:1];
    \$alu #(.A_SIGNED(0), .B_SIGNED(0), .A_WIDTH(Width), .B_WIDTH(Width), .Y_WIDTH(Width)) chain (
      .A(x), .B(y), .CI(1'b1), .BI(1'b1), .X(unused[0]), .Y(unused[1]), .CO(at_least)
    );
  end

  assign Y = at_least[Width-1] == OrEqual;
endmodule
