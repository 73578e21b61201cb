"""End cuts by moving whole sections to linked pages. Nothing here touches the disk."""
