import type {HostState} from '../timeline/host-states.js';
import type {Status} from '../engine/index.js';

/**
A colour, named by its one meaning. Each host state has its own. The others are:

- `changed`: a task changed something
- `caution`: something that may do harm, or that the simulation doubts
- `accent`: what the user can press, and what is pointed at
- `strong`, `muted`, `faint`: text from the most to the least important, and `strong` the selection
- `surface`: the background of a highlighted row
- `badge`: the background of a mark on a tile
- `area` and `ahead`: the body of a chart, and the part of it that is still to come. A host in service
  fades to `area` while it restarts.
*/
export type Tone =
	| HostState
	| 'changed'
	| 'caution'
	| 'accent'
	| 'strong'
	| 'muted'
	| 'faint'
	| 'surface'
	| 'badge'
	| 'area'
	| 'ahead';

/** With a `fill` and no `tone`, text takes the colour that reads best on that fill. */
export type Style = {
	readonly tone?: Tone;
	readonly fill?: Tone;
	/** The text is made of blocks, so its tone is drawn in the shade that fills have. */
	readonly isBlock?: boolean;
	readonly isBold?: boolean;
	readonly isUnderlined?: boolean;
};

export type Theme = {
	readonly name: 'dark' | 'light';
	readonly hasColour: boolean;
	readonly isAscii: boolean;
};

/**
Entries of the xterm-256 palette for one tone: as text, as a fill, and for text on that fill. Text
needs more contrast with the background than a fill does, which leaves it fewer distinct hues.
*/
export type Shades = {readonly text: number; readonly fill: number; readonly onFill: number};

const black = 16;
const white = 231;
const shades = (text: number, fill: number, onFill: number): Shades => ({text, fill, onFill});

/** test/ui/palette.test.js holds their contrast, and their distance for colour-blind viewers. */
export const palettes: Readonly<Record<Theme['name'], Readonly<Record<Tone, Shades>>>> = {
	dark: {
		unreachable: shades(105, 63, white),
		failed: shades(202, 202, black),
		stranded: shades(219, 213, black),
		drained: shades(220, 220, black),
		'in-service': shades(42, 42, black),
		pending: shades(250, 242, white),
		changed: shades(80, 80, black),
		caution: shades(215, 215, black),
		accent: shades(111, 111, black),
		strong: shades(white, white, black),
		muted: shades(247, 247, black),
		faint: shades(242, 242, white),
		surface: shades(236, 236, white),
		badge: shades(236, 236, white),
		area: shades(29, 29, white),
		ahead: shades(239, 239, white),
	},
	light: {
		unreachable: shades(57, 57, white),
		failed: shades(160, 160, white),
		stranded: shades(127, 213, black),
		drained: shades(94, 220, black),
		'in-service': shades(29, 23, white),
		pending: shades(239, 246, black),
		changed: shades(24, 80, black),
		caution: shades(130, 215, black),
		accent: shades(26, 75, black),
		strong: shades(black, black, white),
		muted: shades(241, 241, white),
		faint: shades(246, 246, black),
		surface: shades(254, 254, black),
		badge: shades(236, 236, white),
		area: shades(72, 72, black),
		ahead: shades(251, 251, black),
	},
};

export const statusTones: Readonly<Record<Status, Tone>> = {
	ok: 'muted',
	changed: 'changed',
	failed: 'failed',
	unreachable: 'unreachable',
	skipped: 'faint',
};

export type ThemeOptions = {readonly theme?: Theme['name']; readonly ascii?: boolean};

/** Flags come first, then what the environment says of the terminal. */
export function chooseTheme(
	options: ThemeOptions,
	environment: Readonly<Record<string, string | undefined>> = {},
): Theme {
	const hasLightBackground = /;(?:7|15)$/.test(environment.COLORFGBG ?? '');
	return {
		name: options.theme ?? (hasLightBackground ? 'light' : 'dark'),
		hasColour: (environment.NO_COLOR ?? '') === '',
		isAscii: options.ascii ?? false,
	};
}
