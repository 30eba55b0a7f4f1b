//! A move as shuffles of 16 bytes: `pshufb` on x86-64 with SSSE3, `tbl` on AArch64, and a plain loop elsewhere.
#![allow(unsafe_code)]

pub(super) type Block = [u8; 16];

/// Both instructions write 0 where the control byte is this.
const NOTHING: u8 = 0x80;

#[derive(Debug)]
pub struct Shuffle {
    /// The control bytes from the first block to the first.
    first: Block,
    /// The same for each other pair of blocks between which a piece moves, after their numbers: to, and from.
    others: Vec<(u8, u8, Block)>,
    /// Whether the processor has the instruction.
    is_native: bool,
}

impl Shuffle {
    /// `sources` has, for each square, the square whose piece it receives.
    pub fn new(sources: &[u16]) -> Self {
        let mut controls = Vec::new();
        for (sources, to) in sources.chunks(16).zip(0..=u8::MAX) {
            let mut blocks: Vec<_> = sources.iter().map(|source| source / 16).chain((to == 0).then_some(0)).collect();
            blocks.sort_unstable();
            blocks.dedup();
            for from in blocks {
                let source = |place: usize| sources.get(place).filter(|&source| source / 16 == from);
                controls.push((
                    to,
                    from as u8,
                    std::array::from_fn(|place| source(place).map_or(NOTHING, |source| *source as u8 % 16)),
                ));
            }
        }
        let (.., first) = controls.remove(0);
        let is_native = cfg_select! {
            target_arch = "x86_64" => is_x86_feature_detected!("ssse3"),
            target_arch = "aarch64" => std::arch::is_aarch64_feature_detected!("neon"),
            _ => false,
        };
        Self { first, others: controls, is_native }
    }

    /// For up to 16 squares.
    #[inline(always)]
    pub fn of_block(&self, labels: Block) -> Block {
        self.pick(labels, self.first)
    }

    /// Writes the blocks that hold any square.
    #[inline(always)]
    pub fn of_blocks(&self, labels: &[Block], out: &mut [Block]) {
        out[0] = self.of_block(labels[0]);
        // The pairs come in order, and each block has some. So a block is cleared when its first pair comes.
        let mut last = 0;
        for &(to, from, control) in &self.others {
            let (picked, target) = (self.pick(labels[usize::from(from)], control), &mut out[usize::from(to)]);
            let so_far = if to == last { *target } else { [0; 16] };
            *target = std::array::from_fn(|place| so_far[place] | picked[place]);
            last = to;
        }
    }

    #[inline(always)]
    fn pick(&self, labels: Block, control: Block) -> Block {
        if self.is_native {
            // SAFETY: `is_native` is set only where the instruction was detected.
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            return unsafe { native::pick(labels, control) };
        }
        pick_plainly(labels, control)
    }
}

#[cfg_attr(any(target_arch = "x86_64", target_arch = "aarch64"), cold)]
fn pick_plainly(labels: Block, control: Block) -> Block {
    control.map(|source| labels.get(usize::from(source)).copied().unwrap_or(0))
}

#[cfg(target_arch = "x86_64")]
mod native {
    use std::arch::x86_64::__m128i;
    use std::mem::transmute;

    /// The intrinsic could not be inlined into an engine's loop, which is compiled without SSSE3.
    #[inline(always)]
    pub unsafe fn pick(labels: [u8; 16], control: [u8; 16]) -> [u8; 16] {
        // SAFETY: the caller has found SSSE3. The instruction touches only these two registers, and is not `pure`, so it is
        // never moved ahead of that test. Any 16 bytes are a valid vector, and the other way round.
        unsafe {
            let (mut labels, control) =
                (transmute::<[u8; 16], __m128i>(labels), transmute::<[u8; 16], __m128i>(control));
            std::arch::asm!("pshufb {}, {}", inout(xmm_reg) labels, in(xmm_reg) control, options(nomem, nostack, preserves_flags));
            transmute::<__m128i, [u8; 16]>(labels)
        }
    }
}

#[cfg(target_arch = "aarch64")]
mod native {
    use std::arch::aarch64::{uint8x16_t, vqtbl1q_u8};
    use std::mem::transmute;

    #[inline(always)]
    pub unsafe fn pick(labels: [u8; 16], control: [u8; 16]) -> [u8; 16] {
        // SAFETY: the caller has found NEON. Any 16 bytes are a valid vector, and the other way round.
        unsafe {
            let (labels, control) =
                (transmute::<[u8; 16], uint8x16_t>(labels), transmute::<[u8; 16], uint8x16_t>(control));
            transmute::<uint8x16_t, [u8; 16]>(vqtbl1q_u8(labels, control))
        }
    }
}

#[cfg(test)]
mod tests {
    use puzzle_search::puzzle::Dice;

    use super::Shuffle;

    #[test]
    fn the_instruction_and_the_plain_loop_move_every_piece_as_the_list_says() {
        let mut dice = Dice::new(1);
        for squares in (1..=256).chain([300, 2048]) {
            let mut sources: Vec<u16> = (0..=u16::MAX).take(squares).collect();
            dice.shuffle(&mut sources[squares % 3 * squares / 3..]);
            let labels: [_; 128] = std::array::from_fn(|_| std::array::from_fn(|_| dice.bits() as u8));
            let mut expected: Vec<_> =
                sources.iter().map(|&source| labels.as_flattened()[usize::from(source)]).collect();
            expected.resize(squares.next_multiple_of(16), 0);
            for shuffle in [Shuffle::new(&sources), Shuffle { is_native: false, ..Shuffle::new(&sources) }] {
                let mut out = [[7; 16]; 128];
                shuffle.of_blocks(&labels, &mut out);
                assert_eq!(out.as_flattened()[..expected.len()], expected);
            }
        }
    }
}
