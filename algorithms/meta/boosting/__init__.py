"""Models that add up small steps, each fitted to what the earlier ones left: boosted trees and the additive model."""
