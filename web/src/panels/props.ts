import type { Game, Outline } from "../routes";
import type { SheetProps } from "../sheet/sheet";

/** What a panel of a game with rules is given. There is no game or outline until the rules as they stand are checked. */
export interface GameProps extends SheetProps {
  game: Game | null;
  outline?: Outline;
}
