import type {Status} from '../engine/index.js';
import type {HostState} from '../timeline/host-states.js';

/** Each glyph has one meaning, wherever it is drawn. */
export const stateGlyphs: Readonly<Record<HostState, string>> = {
	unreachable: '?',
	failed: '×',
	stranded: '▲',
	drained: '○',
	'in-service': '●',
	pending: '·',
};

/** A task's result on a host, or `ahead` where it has not run. */
export type Pip = Status | 'ahead';

export const pipGlyphs: Readonly<Record<Pip, string>> = {
	ok: '✓',
	changed: '◆',
	skipped: '–',
	failed: stateGlyphs.failed,
	unreachable: stateGlyphs.unreachable,
	ahead: '◇',
};

export const glyphs = {
	cursor: '►',
	outsideRollout: '≡',
	armed: '↯',
	restarting: '↻',
	rolledBack: '↶',
	handlerWaiting: '◷',
	handlerLost: '~',
	guardOff: '∅',
	endedEarly: '⇥',
	marked: '★',
	differs: '≠',
	caution: '!',
} as const;

/** Every glyph that the screen draws, by its stand-in in ASCII mode. */
export const glyphsByAscii = {
	x: '×',
	X: '⊗⊠',
	'!': '▲↯',
	o: '○◌',
	'0': '∅',
	'#': '●█▇▆■',
	'.': '·░▁▂□◇',
	'-': '─–',
	'=': '━▒▅▄▃▀',
	'|': '│┃┊',
	'+': '╭╮╰╯┏┓┗┛┤└✓',
	'>': '►▸→»',
	'<': '←↶',
	'^': '↑',
	v: '↓▾▼',
	'~': '…',
	'*': '◆★≠',
	'@': '≡',
	'/': '╱',
	_: '⊥╌',
	R: '↻',
	H: '◷',
	E: '⇥',
};
