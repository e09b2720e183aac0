import type {CommandContext} from './context.js';

export type ProgressBar = {show(share: number, label?: string): void; clear(): void};

export const millisecondsBetweenFrames = 100;

/** In milliseconds. Work that ends sooner needs no bar. */
const patience = 500;
const width = 30;

export const barOf = (label: string, share: number): string =>
	`${label} ${'■'.repeat(Math.floor(share * width)).padEnd(width, '□')} ${Math.floor(share * 100)}%`;

/** A bar for long work, on the terminal's last line. */
export function progressBar(usualLabel: string, context: CommandContext): ProgressBar {
	const start = performance.now();
	let shown = '';
	const draw = (text: string) => {
		if (text !== shown) {
			context.status?.(text);
			shown = text;
		}
	};

	return {
		show(share, label = usualLabel) {
			if (performance.now() - start > patience) {
				draw(barOf(label, share));
			}
		},
		clear() {
			draw('');
		},
	};
}
