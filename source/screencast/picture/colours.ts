import type {Theme} from '../../ui/theme.js';

/** 0xRRGGBB. */
export type Colour = number;

/** The default colours that a terminal would supply for a theme. */
export type Paper = {readonly background: Colour; readonly text: Colour; readonly edge: Colour};

export const papers: Readonly<Record<Theme['name'], Paper>> = {
	dark: {background: 0x16_17_1a, text: 0xe4_e4_e4, edge: 0x3a_3a_3a},
	light: {background: 0xff_ff_ff, text: 0x1c_1c_1c, edge: 0xd0_d0_d0},
};

const fromChannels = (channels: readonly number[]): Colour =>
	channels.reduce((colour, channel) => colour * 256 + channel, 0);

export const channelsOf = (colour: Colour): number[] =>
	[65_536, 256, 1].map(unit => Math.floor(colour / unit) % 256);

/**
 * An entry of the xterm palette from 16 up: a cube of six levels, then greys. Themes use no lower
 * one, since terminals differ there.
 */
export function xtermColour(entry: number): Colour {
	if (entry >= 232) {
		return (8 + (entry - 232) * 10) * 0x01_01_01;
	}

	const levels = [36, 6, 1].map(unit => Math.floor((entry - 16) / unit) % 6);
	return fromChannels(levels.map(level => (level === 0 ? 0 : 55 + level * 40)));
}

export function blend(back: Colour, front: Colour, share: number): Colour {
	const fronts = channelsOf(front);
	return fromChannels(
		channelsOf(back).map((channel, index) =>
			Math.round(channel + (fronts[index]! - channel) * share),
		),
	);
}

export const toHex = (colour: Colour): string => `#${colour.toString(16).padStart(6, '0')}`;
