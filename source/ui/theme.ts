import type {HostState} from '../timeline/host-states.js';
import type {Status} from '../engine/index.js';

/**
A colour, named by its meaning. `surface` is the background of a highlighted row, `area` the body
of a chart, and `ahead` the part of a chart that is still to come.
*/
export type Tone = HostState | 'accent' | 'muted' | 'faint' | 'surface' | 'area' | 'ahead';

/** With a `fill` and no `tone`, text takes the colour that reads best on that fill. */
export type Style = {
	readonly tone?: Tone;
	readonly fill?: Tone;
	readonly isBold?: boolean;
	readonly isUnderlined?: boolean;
};

export type Theme = {
	readonly name: 'dark' | 'light';
	readonly hasColour: boolean;
	readonly isAscii: boolean;
};

/** Entries of the xterm-256 palette. Those of the states stay apart under deuteranopia. */
export const palettes: Readonly<Record<Theme['name'], Readonly<Record<Tone | 'onFill', number>>>> =
	{
		dark: {
			unreachable: 63,
			failed: 166,
			stranded: 219,
			drained: 220,
			'in-service': 122,
			pending: 244,
			accent: 111,
			muted: 246,
			faint: 241,
			surface: 236,
			area: 29,
			ahead: 238,
			onFill: 16,
		},
		light: {
			unreachable: 26,
			failed: 52,
			stranded: 53,
			drained: 94,
			'in-service': 29,
			pending: 238,
			accent: 25,
			muted: 242,
			faint: 247,
			surface: 254,
			area: 115,
			ahead: 252,
			onFill: 231,
		},
	};

export const stateGlyphs: Readonly<Record<HostState, string>> = {
	unreachable: '?',
	failed: '×',
	stranded: '▲',
	drained: '○',
	'in-service': '●',
	pending: '·',
};

export const statusTones: Readonly<Record<Status, Tone>> = {
	ok: 'in-service',
	changed: 'drained',
	failed: 'failed',
	unreachable: 'unreachable',
	skipped: 'muted',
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
